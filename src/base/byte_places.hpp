// Testing sixteen bytes at once. Each answer has a bit for each byte, the first in the lowest.
#pragma once

#include <concepts>
#include <cstddef>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace leat {

inline constexpr std::size_t places_at_once = 16;

#ifdef __SSE2__

// NOLINTBEGIN(portability-simd-intrinsics): the loops below serve other processors.

/// The bytes that are any of those wanted.
inline unsigned places_of(const char* bytes, std::same_as<char> auto... wanted) {
  const __m128i loaded = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
  return static_cast<unsigned>(
      _mm_movemask_epi8((_mm_cmpeq_epi8(loaded, _mm_set1_epi8(wanted)) | ...)));
}

/// The bytes that, with their sign, are less than the bound.
inline unsigned places_below(const char* bytes, char bound) {
  const __m128i loaded = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmplt_epi8(loaded, _mm_set1_epi8(bound))));
}

// NOLINTEND(portability-simd-intrinsics)

#else

inline unsigned places_of(const char* bytes, std::same_as<char> auto... wanted) {
  unsigned places = 0;
  for (std::size_t at = 0; at < places_at_once; ++at) {
    places |= (((bytes[at] == wanted) || ...) ? 1U : 0U) << at;
  }
  return places;
}

inline unsigned places_below(const char* bytes, char bound) {
  unsigned places = 0;
  for (std::size_t at = 0; at < places_at_once; ++at) {
    places |= (static_cast<signed char>(bytes[at]) < bound ? 1U : 0U) << at;
  }
  return places;
}

#endif

} // namespace leat
