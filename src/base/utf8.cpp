#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstring>

namespace leat {

namespace {

constexpr std::size_t word_size = sizeof(std::uint64_t);
constexpr std::uint64_t high_bits = 0x8080808080808080U;

std::uint64_t eight_bytes(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, word_size);
  return word;
}

} // namespace

Character decode_beyond_ascii(std::string_view text) {
  std::int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &code);
  return size > 0 ? Character{.code = code, .size = static_cast<std::size_t>(size)} : Character{};
}

std::size_t ascii_start(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && text.size() >= word_size) {
    // The last word overlaps the one before it.
    const std::size_t from = std::min(size, text.size() - word_size);
    if ((eight_bytes(text.data() + from) & high_bits) != 0) {
      break;
    }
    size = from + word_size;
  }
  return size;
}

bool is_ascii(std::string_view text) {
  if (text.size() < word_size) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  }
  // The last word overlaps the one before it.
  std::uint64_t seen = eight_bytes(text.end() - word_size);
  for (; text.size() > word_size; text.remove_prefix(word_size)) {
    seen |= eight_bytes(text.data());
  }
  return (seen & high_bits) == 0;
}

std::size_t valid_utf8_length(std::string_view text) {
  std::string_view rest = text;
  while (true) {
    while (rest.size() >= word_size && (eight_bytes(rest.data()) & high_bits) == 0) {
      rest.remove_prefix(word_size);
    }
    const Character next = rest.empty() ? Character() : decode_character(rest);
    if (next.code < 0) {
      return text.size() - rest.size();
    }
    rest.remove_prefix(next.size);
  }
}

} // namespace leat
