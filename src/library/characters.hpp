// Scanning text by classes of characters. A byte that is not UTF-8 belongs to none.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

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

bool is_ascii(std::string_view text);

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

/// The bytes before the first white space.
std::size_t word_size(std::string_view text);

std::string_view trimmed(std::string_view text);

enum class LetterCase : std::uint8_t { lower, upper };

std::string in_case(std::string_view text, LetterCase wanted);

/// Much faster, and the same for a text that `is_ascii`.
void change_ascii_case(std::span<char> text, LetterCase wanted);

} // namespace leat::library
