// The body of each instruction; opcodes.hpp says what they do. Only interpreter.cpp includes this.
#pragma once

#include "value/compare.hpp"
#include "value/key_table.hpp"
#include "value/list.hpp"
#include "value/number.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/builtin.hpp"
#include "vm/call.hpp"
#include "vm/capability.hpp"
#include "vm/operations.hpp"
#include "vm/state.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

// Without optimisation, inlining would only make frames larger and the build slower.
#ifdef __OPTIMIZE__
#define LEAT_STEP [[gnu::always_inline]]
#else
#define LEAT_STEP
#endif

namespace leat::vm {

/// Whether an instruction's second operand is its register `c` or its literal.
enum class Right : std::uint8_t { c, k };

enum class IfAbsent : std::uint8_t { fail, jump };

[[gnu::noinline, gnu::cold]] inline void release_slowly(Value& value) noexcept {
  value.object()->release();
}

[[gnu::noinline]] inline void calculate_into(Value& result, Arithmetic operation, const Value& left,
                                             const Value& right) {
  result = calculate(operation, left, right);
}

/// The machine between two instructions. Its address is never given out, so that it can live in the
/// processor's registers. A body calls `save` before it does anything that may throw.
class Step {
public:
  Step(State& state, Position start) : state_(state), at_(start.instruction), base_(start.base) {}

  LEAT_STEP Position position() const { return {.instruction = at_, .base = base_}; }

  // Registers and closures.

  LEAT_STEP void copy() { give(b()); }

  LEAT_STEP void move() { give(std::move(b())); }

  LEAT_STEP void load() { give(k()); }

  LEAT_STEP void clear() { give_plain(Value()); }

  LEAT_STEP void load_capture() { give(base_[-2].object<CellsObject>()->cells()[1 + k().word()]); }

  LEAT_STEP void load_function() { give(bare_closure(prototype_in(k()))); }

  LEAT_STEP void load_sibling() {
    b().object()->retain();
    give(Value::from_words(b().head(), k().word()));
  }

  LEAT_STEP void make_closure() {
    save();
    give(capturing_closure(prototype_in(k()), run()));
  }

  // Arithmetic. Whatever is not a plain success is left to `calculate`.

  template <Arithmetic operation, Right source>
  LEAT_STEP void integer_arithmetic() {
    const std::int64_t left = b().as_int();
    const std::int64_t other = right<source>().as_int();
    std::int64_t result = 0;
    bool is_unusual = false;
    if constexpr (operation == Arithmetic::add) {
      is_unusual = __builtin_add_overflow(left, other, &result);
    } else if constexpr (operation == Arithmetic::subtract) {
      is_unusual = __builtin_sub_overflow(left, other, &result);
    } else if constexpr (operation == Arithmetic::multiply) {
      is_unusual = __builtin_mul_overflow(left, other, &result);
    } else if (left >= 0 && (source == Right::k || other > 0)) [[likely]] {
      result = operation == Arithmetic::modulo ? left % other : left / other;
    } else if (other > 0) {
      result = operation == Arithmetic::modulo ? floor_remainder(left, other)
                                               : floor_quotient(left, other);
    } else {
      is_unusual = true;
    }
    if (is_unusual) [[unlikely]] {
      calculate_slowly<source>(operation);
      return;
    }
    give_plain(Value::integer(result));
  }

  template <Arithmetic operation, Right source>
  LEAT_STEP void float_arithmetic() {
    give_float<operation, source>(float_of(b()), float_of(right<source>()));
  }

  template <Arithmetic operation>
  LEAT_STEP void any_arithmetic() {
    const Tag tag = b().tag();
    if (tag == Tag::integer && c().tag() == tag) {
      if constexpr (operation == Arithmetic::divide) {
        give_float<operation, Right::c>(b().as_float(), c().as_float());
      } else {
        integer_arithmetic<operation, Right::c>();
      }
    } else if (operation <= Arithmetic::divide && tag == Tag::floating && c().tag() == tag) {
      float_arithmetic<operation, Right::c>();
    } else {
      calculate_slowly<Right::c>(operation);
    }
  }

  LEAT_STEP void negate_number() {
    save();
    give(negate(b()));
  }

  // Jumps and loops.

  LEAT_STEP void jump() { at_ = jump_target(at_); }

  LEAT_STEP void jump_when(bool condition) {
    // The hint is only there to get a branch, which is predicted, rather than a conditional move.
    if (condition) [[unlikely]] {
      jump();
    } else {
      ++at_;
    }
  }

  template <bool truth>
  LEAT_STEP void jump_by_truth() {
    jump_when(b().as_bool() == truth);
  }

  template <typename Holds, Right source>
  LEAT_STEP void jump_by_ints() {
    jump_when(Holds()(b().as_int(), right<source>().as_int()));
  }

  template <typename Holds, Right source>
  LEAT_STEP void jump_by_floats() {
    jump_when(Holds()(float_of(b()), float_of(right<source>())));
  }

  LEAT_STEP void jump_unless_tag() { jump_when(!same_text(b().variant_tag(), k())); }

  template <Right source>
  LEAT_STEP void jump_by_order() {
    const Value& other = right<source>();
    const bool are_ints = b().tag() == Tag::integer && other.tag() == Tag::integer;
    const std::weak_ordering order =
        are_ints ? b().as_int() <=> other.as_int() : compare(b(), other);
    const std::uint16_t unless_less = order == 0 ? outcomes::equal : outcomes::greater;
    jump_when((at_->hint & (order < 0 ? outcomes::less : unless_less)) != 0);
  }

  template <Right source>
  LEAT_STEP void jump_by_equality() {
    const Value& other = right<source>();
    bool same = false;
    if (b().is_short_string() && other.is_short_string()) {
      same = same_text(b(), other);
    } else {
      save();
      same = equal(b(), other);
    }
    release_b_if_taken();
    if (source == Right::c && at_->takes_c) {
      c() = Value();
    }
    jump_when((at_->hint & (same ? outcomes::equal : outcomes::less)) != 0);
  }

  LEAT_STEP void next_in_range() {
    Value& counter = b();
    const std::int64_t next = counter.as_int();
    if (next >= c().as_int()) [[unlikely]] {
      ++at_;
      return;
    }
    counter.overwrite(counter.head(), counter.word() + 1);
    put_plain(a(), Value::integer(next));
    jump_back();
  }

  LEAT_STEP void next_in_list() {
    Value& counter = c();
    const std::size_t position = counter.word();
    if (position >= b().items().size()) [[unlikely]] {
      ++at_;
      return;
    }
    counter.overwrite(counter.head(), position + 1);
    prefetch_ahead(b().items(), position);
    a() = take_item(b(), position);
    jump_back();
  }

  LEAT_STEP void next_unless() {
    if (same_text(b(), k())) [[unlikely]] {
      ++at_;
      return;
    }
    jump_back();
  }

  LEAT_STEP void map_builtin() {
    Call call = begin_outside_call({&c(), 1});
    give_unless_failed(
        map_items(state_, std::move(b()), std::bit_cast<BuiltinBody>(k().word()), call));
  }

  LEAT_STEP void reserve_list() {
    save();
    give(reserved_list(b().items().size()));
  }

  // Calls.

  LEAT_STEP void call() {
    if (at_->a != at_->b) {
      a() = b();
    }
    Value* const end = &c();
    Value* const frame = push_frame();
    enter(frame, static_cast<std::size_t>(end - frame));
  }

  template <bool is_sibling>
  LEAT_STEP void call_known() {
    if constexpr (is_sibling) {
      base_[-2].object()->retain();
      a() = Value::from_words(base_[-2].head(), k().word());
    }
    Value* const frame = push_frame();
    if (&c() > state_.stack.limit()) [[unlikely]] {
      if constexpr (!is_sibling) {
        a() = bare_closure(prototype_in(k()));
      }
      go(enter_frame(state_, frame, {frame, &b()}));
      return;
    }
    base_ = frame;
    jump();
  }

  LEAT_STEP void tail_call() {
    poll();
    // Replacing the running closure may free this very instruction.
    Value function = std::move(a());
    const std::size_t count = move_arguments_down();
    base_[-2] = std::move(function);
    enter(base_, count);
  }

  LEAT_STEP void repeat() {
    move_arguments_down();
    jump_back();
  }

  LEAT_STEP void finish() {
    Value result = std::move(b());
    release_from(base_, &c());
    leave_frame(std::move(result));
  }

  LEAT_STEP void leave_segment() {
    Value result = std::move(*state_.stack.bottom());
    state_.stack.leave_segment();
    --state_.calls_left;
    leave_frame(std::move(result));
  }

  LEAT_STEP void apply_rest() {
    const auto count = static_cast<std::size_t>(base_[0].as_int());
    base_[-2] = std::move(base_[1 + count]);
    go(enter_frame(state_, base_, {base_ + 1, count}));
  }

  LEAT_STEP void apply_next() {
    Batch& batch = *state_.batch;
    *batch.next_result++ = std::move(base_[0]);
    if (batch.arguments.empty()) [[unlikely]] {
      at_ = &stubs::halt;
      return;
    }
    poll();
    prefetch_ahead(batch.arguments, 0);
    base_[0] = batch.function;
    base_[window_header] = batch.arguments.front();
    batch.arguments = batch.arguments.subspan(1);
    --state_.calls_left;
    enter(base_ + window_header, 1);
  }

  LEAT_STEP void call_builtin() {
    Call call = begin_outside_call(run());
    end_outside_call(std::bit_cast<BuiltinBody>(k().word())(call));
  }

  LEAT_STEP void call_host() {
    Call call = begin_outside_call(run());
    const program::Program& program = call.unit().program;
    const program::Node& node = program.nodes[call.node()];
    end_outside_call(node.op == program::Op::pipeline
                         ? host().pipeline(program.plans[program::PlanId(node.datum)], call)
                         : host().primitive(static_cast<program::Primitive>(node.datum), call));
  }

  // Building data.

  LEAT_STEP void concatenate() {
    save();
    give(join_scalars(run()));
  }

  LEAT_STEP void make_list() {
    save();
    give(move_to_list(run()));
  }

  LEAT_STEP void make_record() {
    save();
    give(Keys::of(k()).make_record(run()));
  }

  LEAT_STEP void make_variant() {
    save();
    give(Value::variant(k(), at_->takes_b ? std::move(b()) : Value(b())));
  }

  LEAT_STEP void push_at_back() {
    save();
    push_back(a(), std::move(b()));
    ++at_;
  }

  LEAT_STEP void push_into_room() {
    push_reserved(a(), std::move(b()));
    ++at_;
  }

  LEAT_STEP void push_at_front() {
    save();
    push_front(a(), std::move(b()));
    ++at_;
  }

  LEAT_STEP void append() {
    save();
    append_list(a(), std::move(b()));
    ++at_;
  }

  LEAT_STEP void make_words() {
    save();
    turn_into_words(a());
    ++at_;
  }

  template <Right source>
  LEAT_STEP void set_field() {
    auto* record = a().object<RecordObject>();
    const std::size_t position = hint();
    if (source == Right::k && has_key_at(record, position) && record->is_unique()) {
      record->values()[position] = std::move(b());
    } else {
      save();
      Value& slot = field_slot(a(), right<source>());
      slot = std::move(b());
      if constexpr (source == Right::k) {
        set_hint(static_cast<std::size_t>(&slot - a().object<RecordObject>()->values()));
      }
    }
    ++at_;
  }

  LEAT_STEP void merge() {
    save();
    merge_fields(a(), std::move(b()), at_->hint == 0);
    ++at_;
  }

  LEAT_STEP void update() {
    save();
    const std::span<Value> operands = run();
    update_place(a(), operands.first(operands.size() - 1), std::move(operands.back()));
    ++at_;
  }

  // Reading data.

  template <Right source, IfAbsent if_absent>
  LEAT_STEP void field() {
    assert(b().is(ValueKind::record));
    auto* record = b().object<RecordObject>();
    const std::size_t position = find_key<source>(record);
    if (position == no_position ||
        (if_absent == IfAbsent::jump && record->values()[position].is_unit())) {
      if constexpr (if_absent == IfAbsent::fail) {
        save();
        go(fail_missing_key(state_, b(), right<source>()));
      } else {
        release_b_if_taken();
        jump();
      }
      return;
    }
    give_part(record->values()[position]);
  }

  template <IfAbsent if_absent>
  LEAT_STEP void element() {
    const std::span<const Value> items = b().items();
    const std::size_t position = position_of_index(c().as_int(), items.size());
    if (position >= items.size()) {
      if constexpr (if_absent == IfAbsent::fail) {
        save();
        go(fail_out_of_range(state_, b(), c().as_int()));
      } else {
        release_b_if_taken();
        jump();
      }
      return;
    }
    give_part(items[position]);
  }

  LEAT_STEP void payload() { give_part(b().payload()); }

  LEAT_STEP void tag() { give(b().variant_tag()); }

  LEAT_STEP void expect_length() {
    const std::size_t size = a().items().size();
    const bool allows_more = at_->hint == 1;
    if (allows_more ? size < k().word() : size != k().word()) {
      save();
      fail_pattern_length(a(), k().word(), allows_more);
    }
    ++at_;
  }

  LEAT_STEP void drop_first() {
    const std::size_t size = a().items().size();
    give(slice_list(std::move(a()), k().word(), size));
  }

  // Failures and effects.

  LEAT_STEP void begin_recover() {
    save();
    state_.guards.push_back({.position = state_.position,
                             .checkpoint = host().checkpoint(),
                             .activations_left = state_.activations_left});
    ++at_;
  }

  LEAT_STEP void begin_handle() {
    save();
    Value capability(Tag::capability, new Capability(run(), host().save_context()));
    state_.guards.push_back({.position = state_.position, .capability = capability});
    give(std::move(capability));
  }

  LEAT_STEP void end_guard() {
    drop_guard(state_);
    ++at_;
  }

  LEAT_STEP void perform() {
    const std::span<Value> arguments(&a() + window_header, &c());
    Capability& capability = Capability::of(arguments.front());
    if (capability.is_at_home(host())) [[likely]] {
      a() = capability.clause(k().word());
      enter(push_frame(), arguments.size());
      return;
    }
    save();
    state_.top = &c();
    // The clause may drop its argument, which must not be the capability's last reference.
    a() = arguments.front();
    give(capability.perform(state_.machine, k().word(), arguments));
  }

  LEAT_STEP void parameter() {
    save();
    give(Capability::of(b()).parameter());
  }

  LEAT_STEP void set_parameter() {
    save();
    Capability::of(b()).set_parameter(std::move(c()));
    ++at_;
  }

  LEAT_STEP void release_parameter() {
    Capability::of(b()).release_parameter();
    ++at_;
  }

  LEAT_STEP void abort() {
    save();
    Capability::of(b()).check_alive();
    if (b().object()->is_shared()) {
      share(c());
    }
    throw Abort{.capability = b(), .result = std::move(c())};
  }

private:
  LEAT_STEP Value& a() const { return *register_at(base_, at_->a); }

  LEAT_STEP Value& b() const { return *register_at(base_, at_->b); }

  LEAT_STEP Value& c() const { return *register_at(base_, at_->c); }

  LEAT_STEP const Value& k() const { return at_->literal; }

  LEAT_STEP static double float_of(const Value& number) {
    assert(number.is(ValueKind::floating));
    return std::bit_cast<double>(number.word());
  }

  template <Right source>
  LEAT_STEP const Value& right() const {
    return source == Right::c ? c() : k();
  }

  LEAT_STEP std::span<Value> run() const { return {&b(), &c()}; }

  LEAT_STEP Host& host() const { return state_.machine.host(); }

  LEAT_STEP void save() { state_.position = position(); }

  LEAT_STEP void go(Position position) {
    at_ = position.instruction;
    base_ = position.base;
  }

  /// Ends an instruction with a result in `a`.
  LEAT_STEP void give(Value result) {
    a() = std::move(result);
    ++at_;
  }

  LEAT_STEP static void put_plain(Value& place, const Value& uncounted) {
    if (place.is_counted()) [[unlikely]] {
      release_slowly(place);
    }
    place.overwrite(uncounted.head(), uncounted.word());
  }

  LEAT_STEP void give_plain(const Value& uncounted) {
    put_plain(a(), uncounted);
    ++at_;
  }

  template <Arithmetic operation, Right source>
  LEAT_STEP void give_float(double left, double other) {
    double result = left + other;
    if constexpr (operation == Arithmetic::subtract) {
      result = left - other;
    } else if constexpr (operation == Arithmetic::multiply) {
      result = left * other;
    } else if constexpr (operation == Arithmetic::divide) {
      result = left / other;
    }
    if (!std::isfinite(result)) [[unlikely]] {
      calculate_slowly<source>(operation);
      return;
    }
    give_plain(Value::floating(result));
  }

  template <Right source>
  LEAT_STEP void calculate_slowly(Arithmetic operation) {
    save();
    calculate_into(a(), operation, b(), right<source>());
    ++at_;
  }

  LEAT_STEP void release_b_if_taken() {
    if (at_->takes_b) {
      b() = Value();
    }
  }

  LEAT_STEP void give_part(const Value& part_of_b) {
    const bool is_moved = part_of_b.is_counted() && at_->takes_part && b().object()->is_unique();
    Value part = is_moved ? std::move(const_cast<Value&>(part_of_b)) : Value(part_of_b);
    release_b_if_taken();
    give(std::move(part));
  }

  LEAT_STEP std::size_t hint() const { return __atomic_load_n(&at_->hint, __ATOMIC_RELAXED); }

  LEAT_STEP void set_hint(std::size_t position) const {
    // A write that changes nothing would still take the instruction from other threads' caches.
    if (position != hint() && position <= UINT16_MAX) {
      __atomic_store_n(&at_->hint, static_cast<std::uint16_t>(position), __ATOMIC_RELAXED);
    }
  }

  LEAT_STEP bool has_key_at(RecordObject* record, std::size_t position) const {
    return position < record->size && same_text(record->keys->keys()[position], k());
  }

  template <Right source>
  LEAT_STEP std::size_t find_key(RecordObject* record) const {
    if constexpr (source == Right::c) {
      return key_position(record->keys, c());
    } else {
      std::size_t position = hint();
      if (!has_key_at(record, position)) [[unlikely]] {
        position = key_position(record->keys, k());
        set_hint(position);
      }
      return position;
    }
  }

  LEAT_STEP void poll() {
    if (needs_attention(state_)) [[unlikely]] {
      save();
      host().attend();
    }
  }

  LEAT_STEP void jump_back() {
    poll();
    jump();
  }

  LEAT_STEP static void release_from(Value* first, const Value* end) {
    for (Value* each = first; each < end; ++each) {
      if (each->is_counted()) [[unlikely]] {
        each->object()->release();
        each->forget();
      }
    }
  }

  /// Links and counts the frame in the window at `a`.
  LEAT_STEP Value* push_frame() {
    if (needs_check_before_call(state_)) [[unlikely]] {
      save();
      check_before_call(state_);
    }
    --state_.calls_left;
    Value* const frame = &a() + window_header;
    put_plain(frame[-1], make_link({.instruction = at_ + 1, .base = base_}));
    return frame;
  }

  LEAT_STEP void enter(Value* frame, std::size_t argument_count) {
    if (can_enter_at_once(state_, frame, argument_count)) [[likely]] {
      go({.instruction = prototype_in(frame[-2]).entry, .base = frame});
    } else {
      go(enter_frame(state_, frame, {frame, argument_count}));
    }
  }

  /// Makes the arguments in the window the only values of this frame, and counts them.
  LEAT_STEP std::size_t move_arguments_down() {
    const Value* const end = &b();
    Value* parameter = base_ + at_->hint;
    for (Value* argument = &a() + window_header; argument < end; ++argument) {
      *parameter++ = std::move(*argument);
    }
    release_from(parameter, &c());
    return static_cast<std::size_t>(parameter - base_);
  }

  LEAT_STEP void leave_frame(Value result) {
    Value* const frame = base_;
    go(caller_of(frame));
    ++state_.calls_left;
    frame[-2] = std::move(result);
  }

  LEAT_STEP Call begin_outside_call(std::span<Value> arguments) {
    save();
    state_.top = std::to_address(arguments.end());
    return {state_.machine, *at_->owner->code, at_->node, arguments};
  }

  LEAT_STEP void end_outside_call(Value result) {
    release_from(&b(), &c());
    give_unless_failed(std::move(result));
  }

  LEAT_STEP void give_unless_failed(Value result) {
    if (state_.returned_failure) [[unlikely]] {
      go(catch_returned_failure(state_));
    } else {
      give(std::move(result));
    }
  }

  State& state_;
  const Instruction* at_;
  Value* base_;
};

} // namespace leat::vm

#undef LEAT_STEP
