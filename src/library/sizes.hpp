// Limits on what one call may build, so that an absurd size fails before it takes the memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace leat::library {

inline constexpr std::size_t longest_list = std::size_t{1} << 27U;
inline constexpr std::size_t longest_text = std::size_t{1} << 30U;

/// These throw a `Failure` that names the builtin, if the size is past its limit.
void check_list_size(std::string_view builtin, std::uint64_t elements);
void check_text_size(std::string_view builtin, std::uint64_t bytes);

/// A count that a script gave, brought within `0` to `most`.
inline std::size_t clamp_count(std::int64_t count, std::size_t most) {
  if (count <= 0) {
    return 0;
  }
  return static_cast<std::uint64_t>(count) < most ? static_cast<std::size_t>(count) : most;
}

} // namespace leat::library
