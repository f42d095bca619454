// Recursion as deep as its input needs: the native stack grows in segments.
#pragma once

#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>

namespace leat {

/// There is no memory for another segment.
struct StackExhausted : std::bad_alloc {};

/// Below this address a thread's stack has to be looked at more closely.
extern constinit thread_local std::uintptr_t native_stack_floor;

void run_near_stack_floor(const std::function<void()>& work);

/// Runs the work with a few hundred KiB of stack at least, and gives its result. That costs one
/// comparison while there is room. Exceptions pass through.
template <typename Work>
[[gnu::always_inline]] inline auto with_stack_room(const Work& work) {
  if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) >= native_stack_floor)
      [[likely]] {
    return work();
  }
  if constexpr (std::is_void_v<decltype(work())>) {
    run_near_stack_floor(std::cref(work));
  } else {
    std::optional<decltype(work())> result;
    run_near_stack_floor([&] { result.emplace(work()); });
    return std::move(result).value();
  }
}

} // namespace leat
