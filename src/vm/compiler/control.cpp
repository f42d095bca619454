// Sequences, choices and guards.
#include "vm/compiler/compiler.hpp"

#include <ranges>

namespace leat::vm {

using program::Op;

void Compiler::compile_sequence(Nodes statements, Target target) {
  for (const NodeId statement : statements) {
    if (node(statement).op == Op::bind) {
      compile_bind(statement);
    } else if (node(statement).op == Op::bind_group) {
      compile_group(program_.operands(statement));
    } else if (statement == statements.back()) {
      compile(statement, target);
      return;
    } else {
      compile(statement, {.kind = Target::Kind::dropped});
    }
  }
  if (target.kind != Target::Kind::dropped) {
    const Register place =
        target.kind == Target::Kind::stored ? target.place : out_.allocate_uncounted();
    load(Value(), place);
    deliver({.place = place}, target);
  }
}

/// An arm that is not the last.
void Compiler::compile_arm(NodeId id, Target target, ForwardLabel& end) {
  compile(id, target);
  if (target.kind != Target::Kind::returned) {
    out_.emit({.op = Opcode::jump}, end);
  }
}

void Compiler::compile_branch(Nodes operands, Target target) {
  ForwardLabel otherwise;
  ForwardLabel end;
  jump_if(operands[0], false, otherwise);
  compile_arm(operands[1], target, end);
  out_.place(otherwise);
  compile(operands[2], target);
  out_.place(end);
}

void Compiler::compile_match(NodeId id, Target target) {
  const bool by_tag = node(id).op == Op::match_tag;
  const program::BindingId payload =
      by_tag ? program::BindingId(node(id).datum) : program::BindingId();
  const Operand subject = operand(program_.operands(id)[0]);
  ForwardLabel end;
  Nodes arms = program_.operands(id).subspan(1);
  for (; arms.size() >= 2; arms = arms.subspan(2)) {
    const RegisterScope scope(out_);
    ForwardLabel next;
    const bool is_last = arms.size() == 2;
    if (!is_last) {
      out_.emit({.op = by_tag ? Opcode::jump_unless_tag : Opcode::equality_literal,
                 .hint = outcomes::less,
                 .b = subject.place,
                 .literal = constant(program::ConstantId(node(arms[0]).datum))},
                next);
    }
    if (payload) {
      const Register place = out_.allocate();
      out_.emit(
          {.op = Opcode::payload, .takes_b = subject.may_be_taken, .a = place, .b = subject.place});
      bind(payload, place);
    }
    if (is_last) {
      compile(arms[1], target);
    } else {
      compile_arm(arms[1], target, end);
    }
    out_.place(next);
  }
  if (!arms.empty()) {
    compile(arms[0], target);
  }
  out_.place(end);
}

/// Leaves the place's value in the register that was on top.
Compiler::Operand Compiler::try_path(NodeId path, std::uint32_t steps, ForwardLabel& absent) {
  std::vector<NodeId> parts;
  for (; parts.size() < steps; path = program_.operands(path)[0]) {
    parts.push_back(path);
  }
  const Register place = out_.top();
  Operand whole = operand(path);
  for (const NodeId part : std::views::reverse(parts)) {
    Instruction instruction = part_instruction(part, whole, true);
    out_.set_top(place);
    instruction.a = out_.allocate();
    out_.emit(std::move(instruction), absent);
    whole = {.place = place, .may_be_taken = true};
  }
  return whole;
}

void Compiler::compile_lookup(NodeId id, Target target) {
  const Nodes operands = program_.operands(id);
  ForwardLabel absent;
  ForwardLabel end;
  {
    const RegisterScope scope(out_);
    const bool gives_place =
        node(operands[1]).op == Op::read && node(operands[1]).datum == node(id).datum;
    if (gives_place && target.kind == Target::Kind::stored && target.place + 1 == out_.top()) {
      out_.set_top(target.place);
    }
    bind(program::BindingId(node(id).datum), try_path(operands[0], node(id).steps, absent).place);
    compile_arm(operands[1], target, end);
  }
  out_.place(absent);
  compile(operands[2], target);
  out_.place(end);
}

/// The body of a guard, which cannot make a tail call, and the guard's end.
void Compiler::compile_guarded(NodeId body, Target target, ForwardLabel& end) {
  const RegisterScope scope(out_);
  const bool returns = target.kind == Target::Kind::returned;
  const Target inner = returns ? Target{.place = out_.allocate()} : target;
  compile(body, inner);
  out_.emit({.op = Opcode::end_guard});
  if (returns) {
    deliver({.place = inner.place}, target);
  } else {
    out_.emit({.op = Opcode::jump}, end);
  }
}

void Compiler::compile_recover(NodeId id, Target target) {
  const Nodes operands = program_.operands(id);
  const program::BindingId error(node(id).datum);
  ForwardLabel handler;
  ForwardLabel end;
  out_.emit({.op = Opcode::begin_recover,
             .hint = static_cast<std::uint16_t>(error ? 1 : 0),
             .a = out_.top(),
             .node = id},
            handler);
  compile_guarded(operands[0], target, end);
  out_.place(handler);
  bind(error, out_.allocate());
  compile(operands[1], target);
  out_.place(end);
}

void Compiler::compile_handle(NodeId id, Target target) {
  const Nodes operands = program_.operands(id);
  ForwardLabel aborted;
  ForwardLabel end;
  const Register place = fill_registers(operands.first(operands.size() - 1));
  out_.emit({.op = Opcode::begin_handle, .a = place, .b = place, .c = out_.top(), .node = id},
            aborted);
  out_.set_top(place + 1);
  bind(program::BindingId(node(id).datum), place);
  compile_guarded(operands.back(), target, end);
  out_.place(aborted);
  deliver({.place = place, .may_be_taken = true}, target);
  out_.place(end);
}

} // namespace leat::vm
