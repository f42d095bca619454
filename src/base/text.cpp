#include "base/text.hpp"

#include "base/utf8.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace leat {
namespace {

/// The C1 controls, and the marks that reorder or break a line on the screen.
bool is_wide_control(std::int32_t code) {
  return (code >= 0x80 && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Letter case, and `_` for `-`, are free mistakes.
char fold_spelling(char letter) {
  if (letter >= 'A' && letter <= 'Z') {
    return static_cast<char>(letter - 'A' + 'a');
  }
  return letter == '_' ? '-' : letter;
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  const auto same = [&](std::size_t row, std::size_t column) {
    return fold_spelling(left[row - 1]) == fold_spelling(right[column - 1]);
  };
  std::vector<std::size_t> older(right.size() + 1);
  std::vector<std::size_t> previous(right.size() + 1);
  std::vector<std::size_t> current(right.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t row = 1; row <= left.size(); ++row) {
    current[0] = row;
    for (std::size_t column = 1; column <= right.size(); ++column) {
      current[column] = std::min({previous[column] + 1, current[column - 1] + 1,
                                  previous[column - 1] + (same(row, column) ? 0 : 1)});
      if (row > 1 && column > 1 && same(row, column - 1) && same(row - 1, column)) {
        current[column] = std::min(current[column], older[column - 2] + 1);
      }
    }
    std::swap(older, previous);
    std::swap(previous, current);
  }
  return previous.back();
}

/// A bit for each letter that the name holds. One edit sets at most one, and clears at most one.
std::uint64_t letters_of(std::string_view name) {
  std::uint64_t letters = 0;
  for (const char letter : name) {
    letters |= std::uint64_t{1} << (static_cast<unsigned char>(fold_spelling(letter)) % 64U);
  }
  return letters;
}

} // namespace

std::size_t character_size(std::string_view text) {
  return text.empty() ? 0 : decode_character(text).size;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t end = ascii_start(text.substr(0, count));
  for (count -= end; count > 0 && end < text.size(); --count) {
    end += decode_character(text.substr(end)).size;
  }
  return text.substr(0, end);
}

std::size_t character_count(std::string_view text) {
  std::size_t count = ascii_start(text);
  for (text.remove_prefix(count); !text.empty(); ++count) {
    text.remove_prefix(decode_character(text).size);
  }
  return count;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    return text.size();
  }
  bool joined = false;
  while (!text.empty()) {
    const auto [code, size] = decode_character(text);
    const auto cells = code < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
    // An emoji after a zero-width joiner merges into the one before it.
    width += joined && cells == 2 ? 0 : cells;
    joined = code == 0x200D;
    text.remove_prefix(size);
  }
  return width;
}

std::string escape_controls(std::string_view text) {
  const auto is_printable_ascii = [](char byte) { return byte >= ' ' && byte <= '~'; };
  std::string escaped(text.begin(), std::ranges::find_if_not(text, is_printable_ascii));
  text.remove_prefix(escaped.size());
  while (!text.empty()) {
    const auto [code, size] = decode_character(text);
    if (code == '\n') {
      escaped += "\\n";
    } else if (code == '\r') {
      escaped += "\\r";
    } else if (code == '\t') {
      escaped += "\\t";
    } else if (code == '\x1b') {
      escaped += "\\e";
    } else if (code < ' ' || code == '\x7f') {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned>(text.front() & 0xFF));
    } else if (is_wide_control(code)) {
      escaped += fmt::format("\\u{{{:x}}}", code);
    } else {
      escaped += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

std::string excerpt(std::string_view text, std::size_t most_characters) {
  const std::string_view start = first_characters(text, most_characters);
  return escape_controls(start) + (start.size() < text.size() ? "…" : "");
}

std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> candidates) {
  constexpr std::size_t longest_name = 100;
  if (name.size() > longest_name) {
    return std::nullopt;
  }
  std::optional<std::string_view> nearest;
  std::size_t to_beat = std::clamp<std::size_t>(name.size() / 3, 1, 3) + 1;
  const std::uint64_t letters = letters_of(name);
  for (const std::string_view candidate : candidates) {
    const std::size_t longer = std::max(name.size(), candidate.size());
    if (candidate == name || longer - std::min(name.size(), candidate.size()) >= to_beat ||
        std::cmp_greater_equal(std::popcount(letters & ~letters_of(candidate)), to_beat)) {
      continue;
    }
    // Every one-letter name is one edit from every other, and no misspelling of it.
    const std::size_t distance = edit_distance(name, candidate);
    if (distance < to_beat && distance < longer) {
      nearest = candidate;
      to_beat = distance;
    }
  }
  return nearest;
}

std::string float_text(double number) {
  const double size = std::fabs(number);
  const bool plain = size == 0 || (size >= 1e-7 && size < 1e16);
  std::array<char, 40> digits{};
  const auto written =
      std::to_chars(digits.data(), digits.data() + digits.size(), number,
                    plain ? std::chars_format::fixed : std::chars_format::scientific);
  std::string text(digits.data(), written.ptr);
  if (!text.contains('.')) {
    text.insert(std::min(text.find('e'), text.size()), ".0");
  }
  return text;
}

} // namespace leat
