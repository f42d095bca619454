#include "base/native_stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

namespace leat {

constinit thread_local std::uintptr_t native_stack_floor = UINTPTR_MAX;

namespace {

constexpr std::size_t kibibyte = 1024;
/// Every thread is trusted to have this much. Asking for its real bounds would slow start-up.
constexpr std::size_t assumed_stack_bytes = 64 * kibibyte;
/// Enough for a library that recurses by itself through a document nested to the limit.
constexpr std::size_t reserved_stack_bytes = 2048 * kibibyte;
constexpr std::size_t segment_bytes = 8 * kibibyte * kibibyte;
constexpr std::size_t guard_bytes = 64 * kibibyte;

enum class StackKnowledge : std::uint8_t { none, assumed, exact };

constinit thread_local StackKnowledge stack_knowledge = StackKnowledge::none;

struct Unmap {
  void operator()(char* memory) const { munmap(memory, segment_bytes); }
};

using NativeSegment = std::unique_ptr<char, Unmap>;

NativeSegment map_native_segment() {
  void* memory = mmap(nullptr, segment_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    throw StackExhausted();
  }
  mprotect(memory, guard_bytes, PROT_NONE);
  return NativeSegment(static_cast<char*>(memory));
}

void find_exact_floor() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
    return;
  }
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  // A stack with no limit may still meet other memory, so only a segment's worth of it is used.
  const std::size_t unused = size > segment_bytes ? size - segment_bytes : 0;
  native_stack_floor = reinterpret_cast<std::uintptr_t>(lowest) + unused + reserved_stack_bytes;
}

/// Work that runs on a segment. Its exception is carried back, since none can unwind out of one.
struct Excursion {
  const std::function<void()>& work;
  std::exception_ptr exception;
  const void* home = nullptr;
  std::size_t home_bytes = 0;
};

constinit thread_local Excursion* next_excursion = nullptr;

#ifdef __SANITIZE_ADDRESS__
constexpr auto announce_switch = __sanitizer_start_switch_fiber;
constexpr auto complete_switch = __sanitizer_finish_switch_fiber;
#else
void announce_switch(void** /*saved*/, const void* /*stack*/, std::size_t /*bytes*/) {}

void complete_switch(void* /*saved*/, const void** /*old_stack*/, std::size_t* /*old_bytes*/) {}
#endif

void run_excursion() {
  Excursion& excursion = *std::exchange(next_excursion, nullptr);
  complete_switch(nullptr, &excursion.home, &excursion.home_bytes);
  try {
    excursion.work();
  } catch (...) {
    excursion.exception = std::current_exception();
  }
  announce_switch(nullptr, excursion.home, excursion.home_bytes);
}

/// Does what `swapcontext` does, at which AddressSanitizer prints a warning even when it is told.
[[gnu::noinline]] void switch_context(ucontext_t& home, const ucontext_t& away) {
  volatile bool has_left = false;
  getcontext(&home);
  if (!has_left) {
    has_left = true;
    setcontext(&away);
  }
}

void run_on_segment(const std::function<void()>& work) {
  static thread_local NativeSegment spare;
  NativeSegment segment = spare ? std::move(spare) : map_native_segment();
  Excursion excursion{.work = work};
  ucontext_t home;
  ucontext_t away;
  getcontext(&away);
  away.uc_stack = {.ss_sp = segment.get(), .ss_size = segment_bytes};
  away.uc_link = &home;
  makecontext(&away, run_excursion, 0);

  const std::uintptr_t floor = std::exchange(
      native_stack_floor, reinterpret_cast<std::uintptr_t>(segment.get()) + reserved_stack_bytes);
  next_excursion = &excursion;
  void* saved = nullptr;
  announce_switch(&saved, segment.get(), segment_bytes);
  switch_context(home, away);
  complete_switch(saved, nullptr, nullptr);
  next_excursion = nullptr;
  native_stack_floor = floor;
  spare = std::move(segment);
  if (excursion.exception) {
    std::rethrow_exception(excursion.exception);
  }
}

} // namespace

void run_near_stack_floor(const std::function<void()>& work) {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (stack_knowledge == StackKnowledge::none) {
    stack_knowledge = StackKnowledge::assumed;
    native_stack_floor = here - assumed_stack_bytes;
  } else if (stack_knowledge == StackKnowledge::assumed) {
    stack_knowledge = StackKnowledge::exact;
    find_exact_floor();
  }
  if (here >= native_stack_floor) {
    work();
  } else {
    run_on_segment(work);
  }
}

} // namespace leat
