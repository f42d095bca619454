// Scanning text by classes of characters. A byte that is not UTF-8 belongs to none.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::library {

constexpr bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

constexpr bool is_ascii_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

constexpr bool is_ascii_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// The digits that the text starts with.
constexpr std::string_view leading_digits(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_digit(text[size])) {
    ++size;
  }
  return text.substr(0, size);
}

/// Takes the prefix from the text, if it is there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

/// Takes a line from the text, with its line end.
constexpr std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
  text.remove_prefix(line.size());
  return line;
}

/// Where the part first occurs, or `npos`. It is linear, which `std::string_view::find` is not.
std::size_t find_part(std::string_view text, std::string_view part);

/// The bytes of the Unicode space that the text starts with, or 0.
std::size_t wide_space_size(std::string_view text);

/// The same for any white space.
inline std::size_t space_size(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.front()) >= 0x80) {
    return wide_space_size(text);
  }
  return is_ascii_space(text.front()) ? 1 : 0;
}

inline constexpr std::size_t marks_at_once = 64;

/// A bit for each of the text's first `marks_at_once` bytes that may start a space, as those below
/// `!` and those beyond ASCII do.
std::uint64_t possible_spaces(std::string_view text);

/// Calls `take` with the text from the start of each word on, and the word's size.
template <typename Take>
void for_each_word(std::string_view text, Take take) {
  std::size_t start = 0;
  for (std::size_t base = 0; base < text.size(); base += marks_at_once) {
    for (std::uint64_t marks = possible_spaces(text.substr(base)); marks != 0; marks &= marks - 1) {
      const std::size_t at = base + static_cast<std::size_t>(std::countr_zero(marks));
      if (const std::size_t size = space_size({text.data() + at, text.size() - at}); size != 0) {
        if (at > start) {
          take({text.data() + start, text.size() - start}, at - start);
        }
        start = at + size;
      }
    }
  }
  if (start < text.size()) {
    take(text.substr(start), text.size() - start);
  }
}

std::vector<std::string_view> words_of(std::string_view text);

std::string_view trimmed(std::string_view text);

enum class LetterCase : std::uint8_t { lower, upper };

std::string in_case(std::string_view text, LetterCase wanted);

/// Much faster, and the same for a text that `is_ascii`.
void change_ascii_case(std::span<char> text, LetterCase wanted);

} // namespace leat::library
