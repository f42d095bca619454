// `each`, `map`, `filter` and `fold`.
#include "vm/compiler/compiler.hpp"

#include <cstdint>
#include <vector>

namespace leat::vm {

using program::Loop;
using program::Op;

struct Compiler::LoopRegisters {
  /// Only if it is not inlined.
  Register function;
  /// The list being built, or the value being folded.
  Register result;
  Register item;
};

void Compiler::find_loop_sources() {
  std::vector<std::uint32_t> reads(program_.binding_count);
  for (const program::Node& each : program_.nodes) {
    if (each.op == Op::read && each.datum < reads.size()) {
      ++reads[each.datum];
    }
  }
  for (std::size_t index = 0; index < program_.nodes.size(); ++index) {
    if (node(NodeId(index)).op == Op::loop) {
      const program::Node& source = node(program_.operands(NodeId(index)).back());
      if (source.op == Op::read && source.last_use && reads[source.datum] == 1) {
        homes_[source.datum].only_feeds_loop = true;
      }
    }
  }
}

void Compiler::load_bounds(NodeId range) {
  if (node(range).op == Op::builtin) {
    fill_registers(program_.operands(range));
    return;
  }
  const Register bounds = homes_[node(range).datum].place;
  transfer({.place = bounds}, out_.allocate());
  transfer({.place = bounds + 1}, out_.allocate());
}

bool Compiler::is_range(NodeId id) const {
  if (node(id).op == Op::read) {
    return homes_[node(id).datum].holds_bounds;
  }
  return optimise_ && node(id).op == Op::builtin &&
         code_.builtins().signature(program::BuiltinId(node(id).datum)).lowering ==
             program::Lowering::range;
}

void Compiler::compile_loop(NodeId id, Target target) {
  const auto kind = static_cast<Loop>(node(id).datum);
  const Nodes operands = program_.operands(id);
  const bool counts = is_range(operands.back());
  const Nodes values = inlined_function(operands[0]) != nullptr ? operands.subspan(1) : operands;

  const Register first =
      fill_registers(values, {.counted_range = counts ? operands.back() : NodeId()});
  // A list and a position in it, or a count and its end.
  const Register source = first + (values.size() - 1);
  if (!counts) {
    load(Value::integer(0), out_.allocate_uncounted());
  }
  LoopRegisters loop{.function = first};
  loop.result = kind == Loop::fold ? first + (values.size() - 2) : out_.allocate();
  loop.item = out_.allocate();
  if (kind == Loop::map && !counts) {
    out_.emit({.op = Opcode::reserve_list, .a = loop.result, .b = source, .node = id});
  } else if (kind != Loop::fold) {
    load(kind == Loop::each ? Value() : Value::empty_list(), loop.result);
  }

  ForwardLabel next;
  out_.emit({.op = Opcode::jump}, next);
  const std::size_t start = out_.position();
  compile_turn(id, loop);
  out_.place(next);
  out_.emit_back({.op = counts ? Opcode::next_in_range : Opcode::next_in_list,
                  .a = loop.item,
                  .b = source,
                  .c = source + 1,
                  .node = id},
                 start);

  if (target.kind != Target::Kind::returned && !counts) {
    load(Value(), source);
    load(Value(), loop.item);
  }
  deliver({.place = loop.result, .may_be_taken = true}, target);
}

void Compiler::compile_turn(NodeId id, const LoopRegisters& loop) {
  const RegisterScope scope(out_);
  const auto kind = static_cast<Loop>(node(id).datum);
  const program::Function* function = inlined_function(program_.operands(id)[0]);
  if (function != nullptr) {
    bind(function->parameters.front(), loop.result);
    bind(function->parameters.back(), loop.item);
  }
  if (kind == Loop::filter) {
    ForwardLabel skip;
    if (function != nullptr) {
      jump_if(function->body, false, skip);
    } else {
      out_.emit({.op = Opcode::jump_unless, .b = call_loop_function(id, loop).place}, skip);
    }
    out_.emit({.op = Opcode::push_back, .a = loop.result, .b = loop.item, .node = id});
    out_.place(skip);
    return;
  }
  Target target{.kind = Target::Kind::dropped};
  if (kind != Loop::each) {
    target = {.place = kind == Loop::fold ? loop.result : out_.allocate()};
  }
  if (function != nullptr) {
    compile(function->body, target);
  } else {
    deliver(call_loop_function(id, loop), target);
  }
  if (kind == Loop::map) {
    out_.emit({.op = Opcode::push_back, .a = loop.result, .b = target.place, .node = id});
  }
}

Compiler::Operand Compiler::call_loop_function(NodeId id, const LoopRegisters& loop) {
  const auto kind = static_cast<Loop>(node(id).datum);
  const Register window = out_.allocate();
  out_.allocate_uncounted();
  if (kind == Loop::fold) {
    transfer({.place = loop.result, .may_be_taken = true}, out_.allocate());
  }
  transfer({.place = loop.item, .may_be_taken = kind != Loop::filter}, out_.allocate());
  out_.emit({.op = Opcode::call, .a = window, .b = loop.function, .c = out_.top(), .node = id});
  return {.place = window, .may_be_taken = true};
}

} // namespace leat::vm
