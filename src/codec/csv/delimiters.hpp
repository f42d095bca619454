// Finding the separators and line ends of a CSV text, many bytes at a time.
#pragma once

#include "base/byte_places.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace leat::codec {

inline constexpr std::ptrdiff_t mask_width = 64;

/// A bit for each separator or line end among the next `mask_width` bytes.
inline std::uint64_t delimiter_mask(const char* at, const char* end, char separator) {
  const auto quarter = [separator](const char* start) -> std::uint64_t {
    return places_of(start, separator, '\n', '\r');
  };
  if (end - at >= mask_width) [[likely]] {
    return quarter(at) | (quarter(at + 16) << 16U) | (quarter(at + 32) << 32U) |
           (quarter(at + 48) << 48U);
  }
  std::uint64_t mask = 0;
  for (std::ptrdiff_t offset = std::min(end - at, mask_width) - 1; offset >= 0; --offset) {
    const char byte = at[offset];
    mask = (mask << 1U) | (byte == separator || byte == '\n' || byte == '\r' ? 1U : 0U);
  }
  return mask;
}

/// The first separator or line end, or else `end`.
inline const char* find_cell_end(const char* at, const char* end, char separator) {
  for (; at != end; at += std::min(end - at, mask_width)) {
    if (const std::uint64_t mask = delimiter_mask(at, end, separator); mask != 0) {
      return at + std::countr_zero(mask);
    }
  }
  return end;
}

} // namespace leat::codec
