// Tells UTF-8 from other bytes.
#pragma once

#include <cstddef>
#include <string_view>

namespace leat {

/// The length of the longest start of the text that is UTF-8.
std::size_t valid_utf8_length(std::string_view text);

inline bool is_utf8(std::string_view text) {
  return valid_utf8_length(text) == text.size();
}

} // namespace leat
