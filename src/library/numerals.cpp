#include "library/numerals.hpp"

#include "base/text.hpp"
#include "library/characters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <vector>

namespace leat::library {
namespace {

/// A number with its marks taken out.
struct Numeral {
  /// With its sign, if that is `-`.
  std::string whole;
  std::string_view fraction;
  /// From the `e` on.
  std::string_view exponent;
  /// It is written as `1.234` is, which is a thousand and more in much of the world.
  bool may_be_grouped = false;
};

/// Digits, and the mark before them.
struct DigitGroup {
  std::string_view mark;
  std::string_view digits;
};

std::unexpected<BadNumeral> bad_numeral(std::string problem, std::string hint) {
  return std::unexpected(BadNumeral{std::move(problem), std::move(hint)});
}

std::unexpected<BadNumeral> not_a_number(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  if (text.empty()) {
    return bad_numeral("is empty, not a number",
                       "ask `is-empty` first, or give a default with `?`");
  }
  if (text.find_first_of(digits) == std::string_view::npos) {
    return bad_numeral("is not a number", "to go on with a default, follow the call with `? 0`");
  }
  if (text.starts_with('(') && text.ends_with(')')) {
    return bad_numeral("is not a number: it is in brackets",
                       "if that means a negative amount: re-replace '^\\((.*)\\)$' '-$1'");
  }
  const std::size_t end = text.find_last_of(digits) + 1;
  const std::size_t start = text.find_first_not_of("+-");
  const std::string_view before = text.substr(start, text.find_first_of(digits) - start);
  const std::string extra = excerpt(trimmed(before.empty() ? text.substr(end) : before), 20);
  if (extra.empty()) {
    return bad_numeral("is not one number: something else stands among its digits",
                       "split it with `words` or `split-on`, or take the marks out with "
                       "`replace-all`");
  }
  return bad_numeral(
      fmt::format("is not a number: `{}` stands {} its digits", extra,
                  before.empty() ? "after" : "before"),
      extra == "-" ? "put the sign first: re-replace '^(.*)-$' '-$1'"
                   : "if that is a unit or a currency sign, take it out first with `replace-all`");
}

/// A plain space is no mark, since `12 345` is as often two numbers.
std::string_view take_mark(std::string_view& text) {
  constexpr std::array<std::string_view, 8> marks{".",      ",",      "_",      "'",
                                                  "\u2019", "\u00a0", "\u2009", "\u202f"};
  const auto* found =
      std::ranges::find_if(marks, [&](auto mark) { return take_prefix(text, mark); });
  return found == marks.end() ? "" : *found;
}

std::vector<DigitGroup> take_groups(std::string_view& text) {
  std::vector<DigitGroup> groups;
  std::string_view mark;
  do {
    groups.push_back({mark, leading_digits(text)});
    text.remove_prefix(groups.back().digits.size());
    mark = take_mark(text);
  } while (!mark.empty());
  return groups;
}

/// Thousands, or the lakhs and crores of `12,34,567`.
bool are_grouped(std::span<const DigitGroup> groups) {
  if (groups.size() == 1) {
    return true;
  }
  const std::string_view first = groups.front().digits;
  const std::string_view mark = groups.back().mark;
  const auto is_inner_group = [&](const DigitGroup& group) {
    const std::size_t size = group.digits.size();
    return group.mark == mark && size == groups[1].digits.size() &&
           (size == 3 || (size == 2 && mark == ","));
  };
  return !first.empty() && first.size() <= groups[1].digits.size() && !first.starts_with('0') &&
         groups.back().digits.size() == 3 &&
         std::ranges::all_of(groups.subspan(1, groups.size() - 2), is_inner_group);
}

bool is_exponent(std::string_view text) {
  if (!take_prefix(text, "e") && !take_prefix(text, "E")) {
    return false;
  }
  if (!take_prefix(text, "-")) {
    take_prefix(text, "+");
  }
  return !text.empty() && leading_digits(text) == text;
}

bool take_sign(std::string_view& text) {
  return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "\u2212"));
}

std::expected<Numeral, BadNumeral> read_numeral(std::string_view text) {
  std::string_view rest = text;
  Numeral numeral{.whole = take_sign(rest) ? "-0" : "0"};
  std::vector<DigitGroup> groups = take_groups(rest);
  numeral.exponent = rest;
  const DigitGroup last = groups.back();
  const bool is_decimal =
      (last.mark == "." || last.mark == ",") && groups[groups.size() - 2].mark != last.mark;
  if (is_decimal) {
    numeral.may_be_grouped = groups.size() == 2 && rest.empty() && are_grouped(groups);
    numeral.fraction = last.digits;
    groups.pop_back();
  }
  const bool has_digits = !groups.front().digits.empty() || !numeral.fraction.empty();
  if (!has_digits || (last.mark == "," && last.digits.empty()) || !are_grouped(groups) ||
      !(rest.empty() || is_exponent(rest))) {
    return not_a_number(text);
  }
  if (numeral.may_be_grouped && last.mark == ",") {
    return bad_numeral("could be two numbers: its comma may mark thousands or decimals",
                       "say which, with replace-all , '' for thousands or replace-all , . for "
                       "decimals");
  }
  for (const DigitGroup& group : groups) {
    numeral.whole += group.digits;
  }
  return numeral;
}

/// Absent unless the whole text is a number that fits.
template <typename Number, typename... Base>
std::optional<Number> read_plain(std::string_view text, Base... base) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, number, base...);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

std::expected<std::int64_t, BadNumeral> fitting_int(std::string_view digits, int base) {
  if (const auto number = read_plain<std::int64_t>(digits, base)) {
    return *number;
  }
  return bad_numeral("does not fit an Int",
                     "an Int holds 64 bits; `float` gives the nearest Float");
}

/// The signed digits of a number written as `0x1f`.
std::optional<std::string> hexadecimal_digits(std::string_view text) {
  const std::string sign = take_sign(text) ? "-" : "";
  if ((!take_prefix(text, "0x") && !take_prefix(text, "0X")) || text.empty() ||
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    return std::nullopt;
  }
  return sign + std::string(text);
}

} // namespace

std::expected<std::int64_t, BadNumeral> read_int(std::string_view text) {
  if (const auto number = read_plain<std::int64_t>(text)) {
    return *number;
  }
  text = trimmed(text);
  if (const auto digits = hexadecimal_digits(text)) {
    return fitting_int(*digits, 16);
  }
  const auto numeral = read_numeral(text);
  if (!numeral) {
    return std::unexpected(numeral.error());
  }
  if (numeral->may_be_grouped) {
    return bad_numeral("could be two numbers: its point may mark thousands or decimals",
                       "for thousands use replace-all . '' first; for decimals use `float`");
  }
  if (numeral->fraction.find_first_not_of('0') != std::string_view::npos ||
      !numeral->exponent.empty()) {
    return bad_numeral("is not written as a whole number",
                       "`float` reads it, and `round`, `floor` or `ceil` then gives an Int");
  }
  return fitting_int(numeral->whole, 10);
}

std::expected<double, BadNumeral> read_float(std::string_view text) {
  if (const auto number = read_plain<double>(text); number && std::isfinite(*number)) {
    return *number;
  }
  const auto numeral = read_numeral(trimmed(text));
  if (!numeral) {
    return std::unexpected(numeral.error());
  }
  const std::string plain =
      fmt::format("{}.{}{}", numeral->whole, numeral->fraction, numeral->exponent);
  const double number = std::strtod(plain.c_str(), nullptr);
  if (!std::isfinite(number)) {
    return bad_numeral("does not fit a Float", "a Float holds up to about 1.8e308");
  }
  return number;
}

} // namespace leat::library
