// Arithmetic, and conditions, which become jumps.
#include "base/native_stack.hpp"
#include "vm/compiler/compiler.hpp"

#include <array>

namespace leat::vm {

using program::Ground;
using program::Op;

namespace {

/// The opcodes of one operator. The generic one stands in where there is no other.
struct ArithmeticOpcodes {
  Opcode any;
  Opcode ints = any;
  Opcode int_literal = any;
  Opcode floats = any;
  Opcode float_literal = any;
};

ArithmeticOpcodes opcodes_of(Op op) {
  using enum Opcode;
  switch (op) {
  case Op::add:
    return {.any = add,
            .ints = add_int,
            .int_literal = add_int_literal,
            .floats = add_float,
            .float_literal = add_float_literal};
  case Op::subtract:
    return {.any = subtract,
            .ints = subtract_int,
            .int_literal = subtract_int_literal,
            .floats = subtract_float,
            .float_literal = subtract_float_literal};
  case Op::multiply:
    return {.any = multiply,
            .ints = multiply_int,
            .int_literal = multiply_int_literal,
            .floats = multiply_float,
            .float_literal = multiply_float_literal};
  case Op::divide:
    return {.any = divide, .floats = divide_float, .float_literal = divide_float_literal};
  case Op::floor_divide:
    return {.any = floor_divide, .ints = floor_divide_int, .int_literal = floor_divide_int_literal};
  default:
    return {.any = modulo, .ints = modulo_int, .int_literal = modulo_int_literal};
  }
}

/// The outcomes for which a comparison is true, or none if the node is no comparison.
std::uint16_t outcomes_of(Op op) {
  switch (op) {
  case Op::equal:
    return outcomes::equal;
  case Op::not_equal:
    return outcomes::less | outcomes::greater;
  case Op::less:
    return outcomes::less;
  case Op::less_equal:
    return outcomes::less | outcomes::equal;
  case Op::greater:
    return outcomes::greater;
  case Op::greater_equal:
    return outcomes::greater | outcomes::equal;
  default:
    return 0;
  }
}

/// The same test with its operands exchanged.
std::uint16_t mirrored(std::uint16_t wanted) {
  const bool is_ordering = ((wanted & outcomes::less) != 0) != ((wanted & outcomes::greater) != 0);
  return is_ordering ? wanted ^ outcomes::less ^ outcomes::greater : wanted;
}

/// By the outcomes wanted, less one.
constexpr std::array int_literal_comparisons{
    Opcode::less_int_literal,    Opcode::equal_int_literal,     Opcode::less_equal_int_literal,
    Opcode::greater_int_literal, Opcode::not_equal_int_literal, Opcode::greater_equal_int_literal};

/// The same for Floats, whose equality has no opcode of its own.
constexpr std::array float_literal_comparisons{
    Opcode::less_float_literal,    Opcode::equality_literal, Opcode::less_equal_float_literal,
    Opcode::greater_float_literal, Opcode::equality_literal, Opcode::greater_equal_float_literal};

/// Turns a generic comparison of two registers into a typed one, if there is one.
void specialise_comparison(Instruction& test, Ground ground) {
  if (ground != Ground::integer && (ground != Ground::floating || test.op == Opcode::equality)) {
    return;
  }
  if (test.op == Opcode::equality) {
    test.op = test.hint == outcomes::equal ? Opcode::equal_int : Opcode::not_equal_int;
    return;
  }
  if ((test.hint & outcomes::greater) != 0) {
    std::swap(test.b, test.c);
  }
  if ((test.hint & outcomes::equal) != 0) {
    test.op = ground == Ground::integer ? Opcode::less_equal_int : Opcode::less_equal_float;
  } else {
    test.op = ground == Ground::integer ? Opcode::less_int : Opcode::less_float;
  }
}

} // namespace

void Compiler::compile_arithmetic(NodeId id, Register place) {
  const Op op = node(id).op;
  const NodeId left = program_.operands(id).front();
  const NodeId right = program_.operands(id).back();
  if (op == Op::negate) {
    out_.emit({.op = Opcode::negate, .a = place, .b = operand(left).place, .node = id});
    return;
  }
  const ArithmeticOpcodes opcodes = opcodes_of(op);
  const Ground ground = optimise_ ? node(id).ground : Ground::unknown;
  Opcode with_register = opcodes.any;
  Opcode with_literal = opcodes.any;
  if (ground == Ground::integer || ground == Ground::floating) {
    with_register = ground == Ground::integer ? opcodes.ints : opcodes.floats;
    with_literal = ground == Ground::integer ? opcodes.int_literal : opcodes.float_literal;
  }
  std::optional<Value> literal = with_literal == opcodes.any ? std::nullopt : literal_of(right);
  if (literal && (op < Op::floor_divide || literal->as_int() > 0)) {
    out_.emit({.op = with_literal,
               .a = place,
               .b = operand(left).place,
               .node = id,
               .literal = std::move(*literal)});
    return;
  }
  const auto [first, second] = operand_pair(left, right);
  out_.emit({.op = with_register, .a = place, .b = first.place, .c = second.place, .node = id});
}

void Compiler::compile_truth(NodeId id, Register place) {
  ForwardLabel is_false;
  ForwardLabel end;
  jump_if(id, false, is_false);
  load(Value::boolean(true), place);
  out_.emit({.op = Opcode::jump}, end);
  out_.place(is_false);
  load(Value::boolean(false), place);
  out_.place(end);
}

/// Jumps if the condition has this truth, and otherwise goes on.
void Compiler::jump_if(NodeId condition, bool truth, ForwardLabel& target) {
  const RegisterScope scope(out_);
  const Op op = node(condition).op;
  const Nodes operands = program_.operands(condition);
  if (outcomes_of(op) != 0) {
    jump_if_comparison(condition, truth, target);
  } else if (op == Op::logical_not) {
    with_stack_room([&] { jump_if(operands[0], !truth, target); });
  } else if (optimise_ && op == Op::sequence && operands.size() == 1) {
    jump_if(operands[0], truth, target);
  } else if (optimise_ && op == Op::branch) {
    with_stack_room([&] { jump_if_branch(operands, truth, target); });
  } else if (const std::optional<Value> literal = literal_of(condition)) {
    if (literal->as_bool() == truth) {
      out_.emit({.op = Opcode::jump}, target);
    }
  } else {
    out_.emit({.op = truth ? Opcode::jump_if : Opcode::jump_unless, .b = operand(condition).place},
              target);
  }
}

/// `&&` and `||` are branches with one constant arm, which needs no code of its own.
void Compiler::jump_if_branch(Nodes operands, bool truth, ForwardLabel& target) {
  ForwardLabel end;
  for (const bool arm_truth : {true, false}) {
    if (const std::optional<Value> literal = literal_of(operands[arm_truth ? 1 : 2])) {
      jump_if(operands[0], arm_truth, literal->as_bool() == truth ? target : end);
      jump_if(operands[arm_truth ? 2 : 1], truth, target);
      out_.place(end);
      return;
    }
  }
  ForwardLabel otherwise;
  jump_if(operands[0], false, otherwise);
  jump_if(operands[1], truth, target);
  out_.emit({.op = Opcode::jump}, end);
  out_.place(otherwise);
  jump_if(operands[2], truth, target);
  out_.place(end);
}

void Compiler::jump_if_comparison(NodeId id, bool truth, ForwardLabel& target) {
  const Op op = node(id).op;
  const bool is_equality = op == Op::equal || op == Op::not_equal;
  const Ground ground = optimise_ ? node(id).ground : Ground::unknown;
  std::uint16_t wanted = truth ? outcomes_of(op) : outcomes::all ^ outcomes_of(op);
  NodeId left = program_.operands(id)[0];
  NodeId right = program_.operands(id)[1];
  if (literal_of(left)) {
    std::swap(left, right);
    wanted = mirrored(wanted);
  }
  std::optional<Value> literal = literal_of(right);
  const Operand first = operand(left);
  Instruction test{.takes_b = first.may_be_taken, .hint = wanted, .b = first.place, .node = id};
  if (literal) {
    test.op = is_equality ? Opcode::equality_literal : Opcode::order_literal;
    if (ground == Ground::integer) {
      test.op = int_literal_comparisons[wanted - 1];
    } else if (ground == Ground::floating) {
      test.op = float_literal_comparisons[wanted - 1];
    }
    test.literal = std::move(*literal);
  } else {
    const Operand second = operand(right);
    test.op = is_equality ? Opcode::equality : Opcode::order;
    test.c = second.place;
    test.takes_c = second.may_be_taken;
    specialise_comparison(test, ground);
  }
  out_.emit(std::move(test), target);
}

} // namespace leat::vm
