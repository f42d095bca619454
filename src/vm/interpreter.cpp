// Going from one instruction to the next. Each has a routine, which ends by jumping to the next
// one's. That jump costs more than most instructions do, so common pairs share a routine.
#include "vm/step.hpp"

#include <algorithm>
#include <array>
#include <utility>

// Without a sure tail call, each routine returns to `interpret` instead.
#if __has_cpp_attribute(clang::musttail)
#define LEAT_GO_ON(state, next)                                                                    \
  [[clang::musttail]] return (next).instruction->routine(state, (next).instruction, (next).base)
#else
#define LEAT_GO_ON(state, next) return next
#endif

namespace leat::vm {

namespace {

template <Opcode op>
[[gnu::always_inline]] inline void carry_out(Step& step);

#define LEAT_BODY(name, ...)                                                                       \
  template <>                                                                                      \
  [[gnu::always_inline]] inline void carry_out<Opcode::name>(Step & step) {                        \
    step.__VA_ARGS__;                                                                              \
  }
LEAT_OPCODES(LEAT_BODY)
#undef LEAT_BODY

template <Opcode op>
LEAT_ROUTINE Position run_one(State& state, const Instruction* at, Value* base) {
  Step step(state, {at, base});
  carry_out<op>(step);
  const Position next = step.position();
  LEAT_GO_ON(state, next);
}

/// The second instruction keeps a routine of its own, for the jumps that reach it.
template <Opcode first, Opcode second>
LEAT_ROUTINE Position run_two(State& state, const Instruction* at, Value* base) {
  Step step(state, {at, base});
  carry_out<first>(step);
  if (step.position().instruction == at + 1) {
    carry_out<second>(step);
  }
  const Position next = step.position();
  LEAT_GO_ON(state, next);
}

LEAT_ROUTINE Position run_halt(State& /*state*/, const Instruction* /*at*/, Value* /*base*/) {
  return {};
}

#define LEAT_ADDRESS(name, ...) run_one<Opcode::name>,
constexpr std::array single_routines{LEAT_OPCODES(LEAT_ADDRESS) run_halt};
#undef LEAT_ADDRESS

template <Opcode... members>
struct Family {};

/// The routine for a pair whose first is in one family and whose second is in the other, or null.
template <Opcode... firsts, Opcode... seconds>
Routine find_pair(Family<firsts...> /*leading*/, Family<seconds...> /*following*/, Opcode first,
                  Opcode second) {
  constexpr auto row_of = []<Opcode leader>() { return std::array{run_two<leader, seconds>...}; };
  using Row = std::array<Routine, sizeof...(seconds)>;
  static constexpr std::array<Row, sizeof...(firsts)> routines{
      row_of.template operator()<firsts>()...};
  static constexpr std::array rows{firsts...};
  static constexpr std::array columns{seconds...};
  const auto* const row = std::ranges::find(rows, first);
  const auto* const column = row == rows.end() ? columns.end() : std::ranges::find(columns, second);
  return column == columns.end() ? nullptr : routines[row - rows.begin()][column - columns.begin()];
}

Routine routine_of_pair(Opcode first, Opcode second) {
  using enum Opcode;
  constexpr Family<add_int, add_int_literal, subtract_int, subtract_int_literal, multiply_int,
                   multiply_int_literal, floor_divide_int_literal, modulo_int_literal>
      on_ints;
  constexpr Family<add_float, add_float_literal, subtract_float, subtract_float_literal,
                   multiply_float, multiply_float_literal, divide_float>
      on_floats;
  constexpr Family<less_int, less_equal_int, equal_int, not_equal_int, less_int_literal,
                   less_equal_int_literal, greater_int_literal, greater_equal_int_literal,
                   equal_int_literal, not_equal_int_literal>
      int_tests;
  constexpr Family<less_float, less_equal_float, less_float_literal, less_equal_float_literal,
                   greater_float_literal, greater_equal_float_literal>
      float_tests;
  constexpr Family<copy, move, load, load_capture, field_literal> fetches;
  constexpr Family<next_in_range, next_in_list, call, call_function, call_sibling, repeat, finish,
                   builtin, push_reserved>
      endings;
  for (const Routine routine : {
           find_pair(on_ints, on_ints, first, second),
           find_pair(on_ints, int_tests, first, second),
           find_pair(on_ints, endings, first, second),
           find_pair(on_floats, on_floats, first, second),
           find_pair(on_floats, float_tests, first, second),
           find_pair(on_floats, endings, first, second),
           find_pair(fetches, fetches, first, second),
           find_pair(fetches, on_ints, first, second),
           find_pair(fetches, endings, first, second),
           find_pair(int_tests, Family<finish>(), first, second),
           find_pair(Family<push_back, push_reserved, set_field_literal>(),
                     Family<next_in_range, next_in_list, set_field_literal>(), first, second),
           find_pair(Family<builtin>(), Family<jump_if, jump_unless, push_reserved, finish>(),
                     first, second),
       }) {
    if (routine != nullptr) {
      return routine;
    }
  }
  return nullptr;
}

} // namespace

namespace stubs {
constinit const Instruction halt{.routine = run_halt};
constinit const Instruction leave_segment{.routine = run_one<Opcode::leave_segment>};
constinit const Instruction apply_rest{.routine = run_one<Opcode::apply_rest>};
constinit const Instruction apply_next{.routine = run_one<Opcode::apply_next>};
constinit const Instruction finish{.routine = run_one<Opcode::finish>};
} // namespace stubs

void choose_routines(std::span<Instruction> instructions, bool pairs) {
  for (std::size_t at = 0; at < instructions.size(); ++at) {
    const Opcode op = instructions[at].op;
    const bool may_pair = pairs && at + 1 < instructions.size();
    const Routine pair = may_pair ? routine_of_pair(op, instructions[at + 1].op) : nullptr;
    instructions[at].routine = pair != nullptr ? pair : single_routines[std::to_underlying(op)];
  }
}

void interpret(State& state, Position start) {
  for (Position next = start; next.instruction != nullptr;) {
    next = next.instruction->routine(state, next.instruction, next.base);
  }
}

} // namespace leat::vm

#undef LEAT_GO_ON
