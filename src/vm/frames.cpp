// Entering frames in the uncommon ways, and unwinding them.
#include "value/failure.hpp"
#include "vm/capability.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"
#include "vm/state.hpp"

#include <algorithm>
#include <iterator>
#include <new>
#include <optional>
#include <utility>

namespace leat::vm {

namespace {

/// Gives a frame with this many registers: the same one, or else a stand-in on a new segment.
Value* find_room(State& state, Value* base, std::size_t registers) {
  if (state.stack.limit() - base >= static_cast<std::ptrdiff_t>(registers)) {
    return base;
  }
  try {
    state.stack.enter_segment(window_header + registers);
  } catch (const std::bad_alloc&) {
    fail_for_lack_of_stack();
  }
  Value* moved = state.stack.bottom() + window_header;
  moved[-2] = std::move(base[-2]);
  moved[-1] = make_link({.instruction = &stubs::leave_segment, .base = base});
  state.position.base = moved;
  return moved;
}

/// Parks the arguments that the function does not take in a frame that will apply its result to
/// them. That frame holds their count, then them, then the window of the call itself.
Value* park_extra_arguments(State& state, Value* base, std::span<Value> extra) {
  base = find_room(state, base, 1 + extra.size() + window_header);
  base[0] = Value::integer(static_cast<std::int64_t>(extra.size()));
  Value* inner = std::ranges::move(extra, base + 1).out + window_header;
  inner[-2] = std::move(base[-2]);
  inner[-1] = make_link({.instruction = &stubs::apply_rest, .base = base});
  --state.calls_left;
  state.position.base = inner;
  return inner;
}

Value* end_of_frame(Position position) {
  if (const Prototype* owner = position.instruction->owner) {
    return register_at(position.base, owner->frame_end);
  }
  const bool has_parked = position.instruction == &stubs::apply_rest;
  return has_parked ? position.base + 1 + position.base[0].as_int() : position.base;
}

void release_registers(Value* first, Value* end) {
  for (Value* each = first; each < end; ++each) {
    *each = Value();
  }
}

/// Gives a failure the place of the instruction, unless it has one already.
void place_failure(Failure& failure, const Instruction& instruction) {
  std::vector<Label>& labels = failure.diagnostic.labels;
  if (instruction.owner == nullptr || !instruction.node ||
      (!labels.empty() && labels.front().location.file)) {
    return;
  }
  const Code& code = *instruction.owner->code;
  if (labels.empty()) {
    labels.emplace_back();
  }
  labels.front().location = code.locate(instruction.node);
  const bool is_builtin =
      instruction.op == Opcode::builtin || instruction.op == Opcode::map_builtin;
  if (failure.command.empty() && is_builtin) {
    const program::BuiltinId builtin(code.unit()->program.nodes[instruction.node].datum);
    failure.command = code.builtins().signature(builtin).name;
  }
}

/// Pops frames until the one with this base is on top, or the call from C++.
void pop_frames(State& state, const Value* base, Failure* failure) {
  Position& position = state.position;
  while (position.instruction != &stubs::halt && position.instruction != &stubs::apply_next) {
    if (failure != nullptr) {
      place_failure(*failure, *position.instruction);
    }
    if (position.base == base) {
      return;
    }
    const Position caller = caller_of(position.base);
    release_registers(position.base - window_header, end_of_frame(position));
    if (caller.instruction == &stubs::leave_segment) {
      state.stack.leave_segment();
    } else {
      ++state.calls_left;
    }
    // A link names the instruction after its call.
    const bool is_stub = caller.instruction->owner == nullptr;
    position = {.instruction = is_stub ? caller.instruction : caller.instruction - 1,
                .base = caller.base};
  }
}

/// Unwinds to the innermost guard that `stops` accepts and gives its place, or else unwinds it all.
template <typename Stops>
std::optional<Guard> unwind_to_guard(State& state, std::size_t first_guard, Failure* failure,
                                     Stops stops) {
  while (state.guards.size() > first_guard) {
    if (!stops(state.guards.back())) {
      drop_guard(state);
      continue;
    }
    Guard guard = state.guards.back();
    drop_guard(state);
    pop_frames(state, guard.position.base, failure);
    release_registers(register_at(guard.position.base, guard.position.instruction->a),
                      end_of_frame(guard.position));
    return guard;
  }
  pop_frames(state, nullptr, failure);
  return std::nullopt;
}

Position resume_at(const Guard& guard, Value value) {
  const auto [instruction, base] = guard.position;
  *register_at(base, instruction->a) = std::move(value);
  return {.instruction = jump_target(instruction), .base = base};
}

} // namespace

void check_before_call(State& state) {
  state.machine.host().poll();
  if (state.calls_left <= 0) {
    throw Failure(
        failures::limit, "calls are nested more than 1,000,000 deep",
        "check that the recursion ends; a call that comes last in its block takes no room");
  }
}

void fail_for_lack_of_stack() {
  throw Failure(failures::limit, "calls are nested too deep for the memory that is left",
                "check that the recursion ends");
}

Position enter_frame(State& state, Value* base, std::span<Value> arguments) {
  state.position = {.instruction = &stubs::finish, .base = base};
  if (arguments.size() < missing_arguments(base[-2])) {
    base[0] = make_partial(base[-2], arguments);
    return state.position;
  }
  std::vector<Value>& gathered = state.gathered_arguments;
  gathered.clear();
  if (base[-2].is(ValueKind::partial)) {
    const PartialParts parts = partial_parts(base[-2]);
    gathered.assign(parts.arguments.begin(), parts.arguments.end());
    base[-2] = parts.closure;
  }
  std::ranges::move(arguments, std::back_inserter(gathered));
  const Prototype& callee = prototype_in(base[-2]);
  const std::span<Value> all = gathered;
  if (all.size() > callee.parameter_count) {
    base = park_extra_arguments(state, base, all.subspan(callee.parameter_count));
  }
  base = find_room(state, base, static_cast<std::size_t>(callee.frame_end.offset) / sizeof(Value));
  std::ranges::move(all.first(callee.parameter_count), base);
  return {.instruction = callee.entry, .base = base};
}

void drop_guard(State& state) {
  if (const Value& capability = state.guards.back().capability; !capability.is_unit()) {
    Capability::of(capability).expire();
  }
  state.guards.pop_back();
}

std::optional<Position> catch_failure(State& state, std::size_t first_guard, Failure& failure) {
  const std::optional<Guard> guard = unwind_to_guard(
      state, first_guard, &failure, [](const Guard& each) { return each.capability.is_unit(); });
  if (!guard) {
    return std::nullopt;
  }
  Host& host = state.machine.host();
  if (guard->checkpoint) {
    host.rewind(*guard->checkpoint);
  }
  if (guard->position.instruction->hint != 1) {
    return resume_at(*guard, Value());
  }
  Value record = error_record(failure);
  host.remember(failure);
  return resume_at(*guard, std::move(record));
}

Position catch_returned_failure(State& state) {
  Failure failure = std::exchange(state.returned_failure, std::nullopt).value();
  if (state.guards.empty() || state.guards.back().activations_left != state.activations_left ||
      !state.guards.back().capability.is_unit()) {
    throw std::move(failure);
  }
  return catch_failure(state, state.guards.size() - 1, failure).value();
}

std::optional<Position> catch_abort(State& state, std::size_t first_guard, const Abort& abort) {
  const std::optional<Guard> guard =
      unwind_to_guard(state, first_guard, nullptr, [&](const Guard& each) {
        return each.capability.head() == abort.capability.head();
      });
  return guard ? std::optional(resume_at(*guard, abort.result)) : std::nullopt;
}

void unwind(State& state, std::size_t first_guard) {
  unwind_to_guard(state, first_guard, nullptr, [](const Guard&) { return false; });
}

} // namespace leat::vm
