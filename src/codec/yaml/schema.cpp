#include "codec/yaml/schema.hpp"

#include "codec/numbers.hpp"
#include "value/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>

namespace leat::codec {

namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool is_all_digits(std::string_view text, std::string_view digits = "0123456789") {
  return take_digits(text, digits) && text.empty();
}

std::optional<std::int64_t> read_digits(std::string_view digits, int base) {
  std::int64_t number = 0;
  const bool fits = std::from_chars(digits.begin(), digits.end(), number, base).ec == std::errc();
  return fits ? std::optional(number) : std::nullopt;
}

/// One that no Int holds, such as a hash, stays text, which keeps it exact and as it was spelled.
std::optional<Value> resolve_prefixed_integer(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  if ((!is_hex && !text.starts_with("0o")) ||
      !is_all_digits(text.substr(2), is_hex ? "0123456789abcdefABCDEF" : "01234567")) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> number = read_digits(text.substr(2), is_hex ? 16 : 8);
  return number ? std::optional(spelled_integer(*number, text)) : std::nullopt;
}

Value decimal_integer(std::string_view text, std::string_view digits) {
  if (const std::optional<std::int64_t> number =
          read_digits(text.starts_with('-') ? text : digits, 10)) {
    return spelled_integer(*number, text);
  }
  digits.remove_prefix(digits.find_first_not_of('0'));
  return wide_integer((text.starts_with('-') ? "-" : "") + std::string(digits));
}

bool is_decimal_float(std::string_view unsigned_text) {
  const bool has_whole_part = take_digits(unsigned_text);
  const bool has_fraction = take_one_of(unsigned_text, ".") && take_digits(unsigned_text);
  return (has_whole_part || has_fraction) && ends_with_optional_exponent(unsigned_text);
}

std::optional<Value> resolve_number(std::string_view text) {
  std::string_view unsigned_text = text;
  take_one_of(unsigned_text, "+-");
  if (is_all_digits(unsigned_text)) {
    return decimal_integer(text, unsigned_text);
  }
  if (is_decimal_float(unsigned_text)) {
    return read_float(text);
  }
  if (is_one_of(unsigned_text, {".inf", ".Inf", ".INF"})) {
    return spelled_float(text.starts_with('-') ? -HUGE_VAL : HUGE_VAL, text);
  }
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) {
    return spelled_float(std::nan(""), text);
  }
  return resolve_prefixed_integer(text);
}

bool is_timestamp(std::string_view text) {
  return take_digits(text) && take_one_of(text, "-") && take_digits(text) &&
         take_one_of(text, "-") && take_digits(text) &&
         (text.empty() || take_one_of(text, "Tt \t"));
}

/// In 1.1 a number may also hold `_`, be binary, or be in base 60, and a prefix may have a sign.
bool is_old_number(std::string_view text) {
  take_one_of(text, "+-");
  if (text.starts_with("0x") || text.starts_with("0b") || text.starts_with("0o")) {
    return is_all_digits(text.substr(2), "0123456789abcdefABCDEF_");
  }
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits),
                       [](char each) { return each != '_' && each != ':'; });
  return is_decimal_float(digits) || digits == ".";
}

bool may_be_number(std::string_view text) {
  return take_one_of(text, "0123456789+-.");
}

} // namespace

std::optional<Value> resolve_yaml_scalar(std::string_view text) {
  if (may_be_number(text)) {
    return resolve_number(text);
  }
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) {
    return Value();
  }
  if (is_one_of(text, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
    return Value::boolean(text.size() == 4);
  }
  return std::nullopt;
}

bool is_ambiguous_yaml_text(std::string_view text) {
  if (resolve_yaml_scalar(text)) {
    return true;
  }
  if (may_be_number(text)) {
    return is_timestamp(text) || is_old_number(text);
  }
  return is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On",
                          "ON", "off", "Off", "OFF", "<<", "="});
}

} // namespace leat::codec
