#include "base/utf8.hpp"

#include <utf8proc.h>

#include <cstdint>
#include <cstring>

namespace leat {

std::size_t valid_utf8_length(std::string_view text) {
  constexpr std::uint64_t high_bits = 0x8080808080808080;
  std::size_t at = 0;
  while (at < text.size()) {
    std::uint64_t word = high_bits;
    if (text.size() - at >= sizeof word) {
      std::memcpy(&word, &text[at], sizeof word);
    }
    if ((word & high_bits) == 0) {
      at += sizeof word;
    } else if (static_cast<unsigned char>(text[at]) < 0x80) {
      ++at;
    } else {
      utf8proc_int32_t character = 0;
      const utf8proc_ssize_t length =
          utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                           static_cast<utf8proc_ssize_t>(text.size() - at), &character);
      if (length < 0) {
        break;
      }
      at += static_cast<std::size_t>(length);
    }
  }
  return at;
}

} // namespace leat
