#include "vm/machine.hpp"

#include "base/at_exit.hpp"
#include "base/native_stack.hpp"
#include "value/character_places.hpp"
#include "value/record.hpp"
#include "vm/capability.hpp"
#include "vm/state.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <ranges>

namespace leat::vm {

namespace {

[[noreturn, gnu::noinline]] void fail_for_depth_in_builtins() {
  throw Failure(failures::limit,
                "calls through builtins, captures or redirects are nested more than 100,000 deep",
                "check that the recursion ends");
}

/// One call from C++. However it ends, the machine is left as it was found.
class Activation {
public:
  explicit Activation(State& state)
      : state_(state), position_(state.position), top_(state.top),
        first_guard_(state.guards.size()) {
    --state_.activations_left;
  }

  ~Activation() {
    if (!has_returned_) [[unlikely]] {
      unwind(state_, first_guard_);
    }
    state_.position = position_;
    state_.top = top_;
    ++state_.activations_left;
  }

  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;

  [[gnu::always_inline]] Value run(const Value& function, std::span<Value> arguments,
                                   const Instruction& after) {
    Position next = enter(function, arguments, after);
    while (!has_returned_) {
      try {
        interpret(state_, next);
        has_returned_ = true;
      } catch (Failure& failure) {
        next = or_rethrow(catch_failure(state_, first_guard_, failure));
      } catch (const Abort& abort) {
        next = land(abort);
      } catch (const std::bad_alloc&) {
        next = recover_memory();
      }
    }
    return std::move(*top_);
  }

private:
  static Position or_rethrow(std::optional<Position> next) {
    if (!next) {
      throw;
    }
    return *next;
  }

  [[gnu::always_inline]] Position enter(const Value& function, std::span<Value> arguments,
                                        const Instruction& after) {
    Value* base = top_ + window_header;
    base[-2] = function;
    base[-1] = make_link({.instruction = &after, .base = top_});
    --state_.calls_left;
    if (!can_enter_at_once(state_, base, arguments.size())) [[unlikely]] {
      return enter_frame(state_, base, arguments);
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      base[at] = std::move(arguments[at]);
    }
    return {.instruction = prototype_in(function).entry, .base = base};
  }

  /// An abort that a worker met may be awaited only after its `handle` has ended.
  [[gnu::noinline]] Position land(const Abort& abort) {
    try {
      Capability::of(abort.capability).check_alive();
    } catch (Failure& failure) {
      return or_rethrow(catch_failure(state_, first_guard_, failure));
    }
    return or_rethrow(catch_abort(state_, first_guard_, abort));
  }

  [[gnu::noinline]] Position recover_memory() {
    forget_character_places();
    Failure failure = out_of_memory();
    if (const std::optional<Position> next = catch_failure(state_, first_guard_, failure)) {
      return *next;
    }
    throw std::move(failure);
  }

  State& state_;
  Position position_;
  Value* top_;
  std::size_t first_guard_;
  bool has_returned_ = false;
};

} // namespace

Machine::Machine(Host& host) : host_(host), state_(std::make_unique<State>(*this)) {}

Machine::~Machine() = default;

Value Machine::call(const Value& function, std::span<Value> arguments) {
  return activate(function, arguments, stubs::halt);
}

void Machine::apply_each(const Value& function, std::span<const Value> arguments,
                         std::span<Value> results) {
  assert(arguments.size() <= results.size());
  if (arguments.empty()) {
    return;
  }
  Batch batch{
      .function = function, .arguments = arguments.subspan(1), .next_result = results.data()};

  const AtExit restore(
      [&, outer = std::exchange(state_->batch, &batch)] { state_->batch = outer; });

  Value first = arguments.front();
  activate(function, {&first, 1}, stubs::apply_next);
}

void Machine::apply_ignoring_failure(const Value& block) {
  // A returned failure stops at this guard, which ends the call, and so is never thrown.
  const std::size_t outer_guards = state_->guards.size();
  state_->guards.push_back({.position = {.instruction = &stubs::halt, .base = state_->top},
                            .activations_left = state_->activations_left - 1});
  const AtExit remove_guard([&] { state_->guards.resize(outer_guards); });
  try {
    apply(block);
  } catch (const Failure&) { // NOLINT(bugprone-empty-catch): ignoring it is the point.
  }
}

bool Machine::would_ignore_failure() const {
  const auto inner_first = std::views::reverse(state_->guards);
  const auto recover = std::ranges::find_if(
      inner_first, [](const Guard& guard) { return guard.capability.is_unit(); });
  return recover != inner_first.end() && recover->position.instruction->hint != 1;
}

void Machine::set_failure(Failure failure) {
  state_->returned_failure = std::move(failure);
}

/// The call returns to the instruction `after`.
Value Machine::activate(const Value& function, std::span<Value> arguments,
                        const Instruction& after) {
  State& state = *state_;
  state.attention = &host_.attention();
  if (needs_check_before_call(state)) [[unlikely]] {
    check_before_call(state);
  }
  if (state.activations_left <= 0) [[unlikely]] {
    fail_for_depth_in_builtins();
  }
  try {
    return with_stack_room([&] [[gnu::always_inline]] () {
      return Activation(state).run(function, arguments, after);
    });
  } catch (const StackExhausted&) {
    fail_for_lack_of_stack();
  }
}

Value error_record(const Failure& failure) {
  static const Keys keys = Keys{"status", "message", "cmd", "line"}.interned();
  const std::vector<Label>& labels = failure.diagnostic.labels;
  std::array values{Value::integer(failure.status), Value::string(failure.diagnostic.message),
                    Value::string(failure.command),
                    Value::integer(labels.empty() ? 0 : labels.front().location.line())};
  return keys.make_record(values);
}

} // namespace leat::vm
