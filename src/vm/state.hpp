// A machine's state, and the parts of calling and unwinding that are too rare for the interpreter.
#pragma once

#include "value/value.hpp"
#include "vm/bytecode.hpp"
#include "vm/host.hpp"
#include "vm/machine.hpp"
#include "vm/stack.hpp"

#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace leat::vm {

[[gnu::always_inline]] inline Value* register_at(Value* base, Register place) {
  return reinterpret_cast<Value*>(reinterpret_cast<char*>(base) + place.offset);
}

[[gnu::always_inline]] inline const Instruction* jump_target(const Instruction* instruction) {
  return reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(instruction) +
                                              instruction->jump);
}

/// Where a frame returns to is kept in the register below it, as a `()` with more in its words.
[[gnu::always_inline]] inline Value make_link(Position caller) {
  return Value::from_words(std::bit_cast<std::uint64_t>(caller.instruction) << 8U,
                           std::bit_cast<std::uint64_t>(caller.base));
}

[[gnu::always_inline]] inline Position caller_of(const Value* base) {
  return {.instruction = std::bit_cast<const Instruction*>(base[-1].head() >> 8U),
          .base = std::bit_cast<Value*>(base[-1].word())};
}

/// A `recover` or a `handle` whose body is running.
struct Guard {
  /// At the instruction that began it.
  Position position;
  /// Absent if the output is to stay.
  std::optional<Checkpoint> checkpoint;
  /// `()` for a `recover`.
  Value capability;
  /// Tells which call from C++ it belongs to.
  std::int64_t activations_left = 0;
};

/// What is left of a `Machine::apply_each`. Its calls all use one window.
struct Batch {
  const Value& function;
  std::span<const Value> arguments;
  Value* next_result = nullptr;
};

struct State {
  explicit State(Machine& its_machine) : machine(its_machine) {}

  Machine& machine;
  /// The host's flag, from the first call on.
  const std::atomic<int>* attention = nullptr;
  Stack stack;
  /// The few frames around a script's own calls do not count against it.
  std::int64_t calls_left = deepest_calls + 64;
  std::int64_t activations_left = deepest_activations + 64;
  /// Saved by each instruction that may throw.
  Position position;
  /// The first free register, saved by each instruction that may call the machine again.
  Value* top = stack.bottom();
  /// The innermost that is running.
  Batch* batch = nullptr;
  /// Only between a builtin's `Call::fail` and the end of its instruction.
  std::optional<Failure> returned_failure;
  std::vector<Guard> guards;
  std::vector<Value> gathered_arguments;
};

/// Instructions that belong to no function.
namespace stubs {
extern const Instruction halt;
extern const Instruction leave_segment;
extern const Instruction apply_rest;
extern const Instruction apply_next;
/// Returns the first register.
extern const Instruction finish;
} // namespace stubs

[[gnu::always_inline]] inline bool needs_attention(const State& state) {
  return state.attention->load(std::memory_order_relaxed) != 0;
}

[[gnu::always_inline]] inline bool needs_check_before_call(const State& state) {
  return state.calls_left <= 0 || needs_attention(state);
}

/// Whether the frame's function is a closure that takes just these arguments, and has room here.
[[gnu::always_inline]] inline bool can_enter_at_once(const State& state, Value* base,
                                                     std::size_t argument_count) {
  const Value& function = base[-2];
  return function.tag() == Tag::closure &&
         prototype_in(function).parameter_count == argument_count &&
         register_at(base, prototype_in(function).frame_end) <= state.stack.limit();
}

/// Lets the host attend to its flag, and fails if there is no room for one more call.
void check_before_call(State& state);

[[noreturn]] void fail_for_lack_of_stack();

/// Starts a call in a frame that has its function and its link, and is counted. It deals with every
/// case: a partial application, too few or too many arguments, and a full segment. The arguments
/// may be anywhere, and are moved from.
Position enter_frame(State& state, Value* base, std::span<Value> arguments);

/// Runs until a frame returns to `halt`.
void interpret(State& state, Position start);

/// These unwind to the guard that stops the exception, if one from `first_guard` on does, and say
/// where to go on. Otherwise they unwind to `halt`, as `unwind` always does.
std::optional<Position> catch_failure(State& state, std::size_t first_guard, Failure& failure);
std::optional<Position> catch_abort(State& state, std::size_t first_guard, const Abort& abort);
void unwind(State& state, std::size_t first_guard);

/// Takes the returned failure. It is thrown, unless a guard stops it before any C++ frame would.
Position catch_returned_failure(State& state);

/// Removes the innermost guard, and expires its capability.
void drop_guard(State& state);

} // namespace leat::vm
