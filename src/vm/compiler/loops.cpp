// The loops: over a list or a range, and until a block says that it is done.
#include "vm/compiler/compiler.hpp"

#include <cstdint>
#include <vector>

namespace leat::vm {

using program::Loop;
using program::Op;

struct Compiler::LoopRegisters {
  /// Only if it is not inlined.
  Register function;
  /// The list or the range's count.
  Register source;
  /// The list being built, the value being folded, or the answer of a search.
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
    const program::Node& loop = node(NodeId(index));
    if (loop.op == Op::loop && static_cast<Loop>(loop.datum) != Loop::until_done) {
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
  if (static_cast<Loop>(node(id).datum) == Loop::until_done) {
    compile_until_done(id, target);
  } else if (mapped_builtin(id)) {
    compile_mapped_builtin(id, target);
  } else {
    compile_list_loop(id, target);
  }
}

/// The call that is the whole block of a `map` over a list, if the item is its one argument.
Compiler::NodeId Compiler::mapped_builtin(NodeId id) const {
  const Nodes operands = program_.operands(id);
  const program::Function* function = inlined_function(operands[0]);
  if (static_cast<Loop>(node(id).datum) != Loop::map || function == nullptr ||
      is_range(operands[1])) {
    return {};
  }
  NodeId call = function->body;
  if (node(call).op == Op::sequence && node(call).operand_count == 1) {
    call = program_.operands(call)[0];
  }
  if (node(call).op != Op::builtin || node(call).operand_count != 1) {
    return {};
  }
  const program::Node& argument = node(program_.operands(call)[0]);
  const bool is_item = argument.op == Op::read && argument.datum == function->parameters[0].index;
  return is_item ? call : NodeId();
}

void Compiler::compile_mapped_builtin(NodeId id, Target target) {
  const NodeId call = mapped_builtin(id);
  const Register list = fill_registers(program_.operands(id).subspan(1));
  out_.emit({.op = Opcode::map_builtin,
             .a = list,
             .b = list,
             .c = out_.allocate(),
             .node = call,
             .literal = address_of(program::BuiltinId(node(call).datum))});
  deliver({.place = list, .may_be_taken = true}, target);
}

void Compiler::compile_list_loop(NodeId id, Target target) {
  const auto kind = static_cast<Loop>(node(id).datum);
  const Nodes operands = program_.operands(id);
  const bool counts = is_range(operands.back());
  const program::Function* function = inlined_function(operands[0]);
  const Nodes values = function != nullptr ? operands.subspan(1) : operands;

  const Register first =
      fill_registers(values, {.counted_range = counts ? operands.back() : NodeId()});
  // The register after the source holds a position in the list, or the range's end.
  LoopRegisters loop{.function = first, .source = first + (values.size() - 1)};
  if (!counts) {
    load(Value::integer(0), out_.allocate_uncounted());
  }
  loop.result = kind == Loop::fold ? first + (values.size() - 2) : out_.allocate();
  loop.item = out_.allocate();
  start_result(id, loop);
  if (function != nullptr) {
    bind(function->parameters.front(), loop.result);
    bind(function->parameters.back(), loop.item);
  }

  ForwardLabel next;
  ForwardLabel end;
  out_.emit({.op = Opcode::jump}, next);
  const std::size_t start = out_.position();
  if (kind == Loop::first || kind == Loop::any || kind == Loop::all) {
    compile_search_turn(id, loop, end);
  } else {
    compile_turn(id, loop);
  }
  out_.place(next);
  out_.emit_back({.op = counts ? Opcode::next_in_range : Opcode::next_in_list,
                  .a = loop.item,
                  .b = loop.source,
                  .c = loop.source + 1,
                  .node = id},
                 start);
  out_.place(end);

  if (target.kind != Target::Kind::returned && !counts) {
    load(Value(), loop.source);
    load(Value(), loop.item);
  }
  deliver({.place = loop.result, .may_be_taken = true}, target);
}

/// Gives the result what it would be for an empty list.
void Compiler::start_result(NodeId id, const LoopRegisters& loop) {
  const auto kind = static_cast<Loop>(node(id).datum);
  if (kind == Loop::map && !is_range(program_.operands(id).back())) {
    out_.emit({.op = Opcode::reserve_list, .a = loop.result, .b = loop.source, .node = id});
  } else if (kind == Loop::map || kind == Loop::filter) {
    load(Value::empty_list(), loop.result);
  } else if (kind == Loop::any || kind == Loop::all) {
    load(Value::boolean(kind == Loop::all), loop.result);
  } else if (kind != Loop::fold) {
    load(kind == Loop::first ? Value::variant("none") : Value(), loop.result);
  }
}

void Compiler::jump_by_answer(NodeId id, const LoopRegisters& loop, bool answer,
                              ForwardLabel& target) {
  const RegisterScope scope(out_);
  if (const program::Function* function = inlined_function(program_.operands(id)[0])) {
    jump_if(function->body, answer, target);
    return;
  }
  out_.emit({.op = answer ? Opcode::jump_if : Opcode::jump_unless,
             .b = call_loop_function(id, loop).place},
            target);
}

void Compiler::compile_search_turn(NodeId id, const LoopRegisters& loop, ForwardLabel& end) {
  const auto kind = static_cast<Loop>(node(id).datum);
  ForwardLabel go_on;
  jump_by_answer(id, loop, kind == Loop::all, go_on);
  if (kind == Loop::first) {
    out_.emit({.op = Opcode::make_variant,
               .takes_b = true,
               .a = loop.result,
               .b = loop.item,
               .node = id,
               .literal = Value::string("some")});
  } else {
    load(Value::boolean(kind == Loop::any), loop.result);
  }
  out_.emit({.op = Opcode::jump}, end);
  out_.place(go_on);
}

void Compiler::compile_turn(NodeId id, const LoopRegisters& loop) {
  const RegisterScope scope(out_);
  const auto kind = static_cast<Loop>(node(id).datum);
  if (kind == Loop::filter) {
    ForwardLabel skip;
    jump_by_answer(id, loop, false, skip);
    out_.emit({.op = Opcode::push_back, .a = loop.result, .b = loop.item, .node = id});
    out_.place(skip);
    return;
  }
  Target target{.kind = Target::Kind::dropped};
  if (kind != Loop::each) {
    target = {.place = kind == Loop::fold ? loop.result : out_.allocate()};
  }
  compile_block(id, loop, target);
  if (kind == Loop::map) {
    const Opcode push =
        is_range(program_.operands(id).back()) ? Opcode::push_back : Opcode::push_reserved;
    out_.emit({.op = push, .a = loop.result, .b = target.place, .node = id});
  }
}

/// The state is the item. The variant that the block gives is never built if it is written there.
void Compiler::compile_until_done(NodeId id, Target target) {
  const Nodes operands = program_.operands(id);
  const program::Function* function = inlined_function(operands[0]);
  const Register first = fill_registers(function != nullptr ? operands.subspan(1) : operands);
  const LoopRegisters loop{.function = first, .item = function != nullptr ? first : first + 1};
  const Register tag = out_.allocate();
  if (function != nullptr) {
    bind(function->parameters.front(), loop.item);
  }
  const std::size_t start = out_.position();
  compile_block(id, loop, {.kind = Target::Kind::unpacked, .place = loop.item});
  out_.emit_back(
      {.op = Opcode::next_unless, .b = tag, .node = id, .literal = Value::string("done")}, start);
  deliver({.place = loop.item, .may_be_taken = true}, target);
}

void Compiler::compile_unpacked(NodeId id, Register place) {
  store(program_.operands(id)[0], place);
  load(constant(program::ConstantId(node(id).datum)), place + 1);
}

void Compiler::compile_block(NodeId id, const LoopRegisters& loop, Target target) {
  const RegisterScope scope(out_);
  if (const program::Function* function = inlined_function(program_.operands(id)[0])) {
    compile(function->body, target);
  } else {
    deliver(call_loop_function(id, loop), target);
  }
}

Compiler::Operand Compiler::call_loop_function(NodeId id, const LoopRegisters& loop) {
  const auto kind = static_cast<Loop>(node(id).datum);
  const Register window = out_.allocate();
  out_.allocate_uncounted();
  if (kind == Loop::fold) {
    transfer({.place = loop.result, .may_be_taken = true}, out_.allocate());
  }
  transfer({.place = loop.item, .may_be_taken = !keeps_items(kind)}, out_.allocate());
  out_.emit({.op = Opcode::call, .a = window, .b = loop.function, .c = out_.top(), .node = id});
  return {.place = window, .may_be_taken = true};
}

} // namespace leat::vm
