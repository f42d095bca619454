// Decoding UTF-8, and telling it from other bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace leat {

struct Character {
  /// Negative for a byte that is not UTF-8.
  std::int32_t code = -1;
  std::size_t size = 1;
};

Character decode_beyond_ascii(std::string_view text);

/// The first character of a text that is not empty.
inline Character decode_character(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  return first < 0x80 ? Character{.code = first} : decode_beyond_ascii(text);
}

/// How many of the first bytes are ASCII, and so a character each. It may count too few.
std::size_t ascii_start(std::string_view text);

bool is_ascii(std::string_view text);

/// The length of the longest start of the text that is UTF-8.
std::size_t valid_utf8_length(std::string_view text);

inline bool is_utf8(std::string_view text) {
  return valid_utf8_length(text) == text.size();
}

} // namespace leat
