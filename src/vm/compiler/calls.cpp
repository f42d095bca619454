// Closures, bindings, and every kind of call.
#include "program/operands.hpp"
#include "vm/compiler/compiler.hpp"

#include <algorithm>

namespace leat::vm {

using program::FunctionId;
using program::Op;

void Compiler::compile_closure(FunctionId id, Register place) {
  const std::vector<program::BindingId>& captures = program_.functions[id].captures;
  const RegisterScope scope(out_);
  const Register first = out_.top();
  for (const program::BindingId binding : captures) {
    load_binding(binding, out_.allocate());
  }
  out_.emit({.op = captures.empty() ? Opcode::load_function : Opcode::make_closure,
             .a = place,
             .b = first,
             .c = out_.top(),
             .literal = address_of(id)});
}

/// A named function that captures nothing needs no register: whoever reads it knows it.
void Compiler::compile_bind(NodeId id) {
  const program::BindingId binding(node(id).datum);
  const NodeId value = program_.operands(id)[0];
  const FunctionId function = homes_[binding.index].function;
  if (homes_[binding.index].only_feeds_loop && node(value).op == Op::builtin && is_range(value)) {
    bind(binding, fill_registers(program_.operands(value)));
    homes_[binding.index].holds_bounds = true;
  } else if (!function || !program_.functions[function].captures.empty()) {
    const Register place = allocate_for(value);
    store(value, place);
    bind(binding, place);
  }
}

void Compiler::compile_group(Nodes closures) {
  const Register first = out_.top();
  for (const NodeId closure : closures) {
    const FunctionId id(node(closure).datum);
    if (program_.functions[id].captures.empty()) {
      return;
    }
    const Register place = out_.allocate();
    if (place == first) {
      compile_closure(id, place);
    } else {
      out_.emit({.op = Opcode::load_sibling, .a = place, .b = first, .literal = address_of(id)});
    }
    bind(program_.functions[id].self, place);
  }
}

const program::Function* Compiler::inlined_function(NodeId id) const {
  if (node(id).op != Op::closure) {
    return nullptr;
  }
  const program::Function& function = program_.functions[FunctionId(node(id).datum)];
  return function.inlined ? &function : nullptr;
}

/// The function that an `apply` gives all its arguments, if it can be reached without a closure.
FunctionId Compiler::known_callee(Nodes operands) const {
  if (!optimise_ || node(operands[0]).op != Op::read) {
    return {};
  }
  const Home& home = homes_[node(operands[0]).datum];
  const bool is_known = home.owner != function_ && home.function &&
                        program_.functions[home.function].parameters.size() == operands.size() - 1;
  return is_known ? home.function : FunctionId();
}

void Compiler::compile_apply(NodeId id, Target target) {
  const Nodes operands = program_.operands(id);
  const Nodes arguments = operands.subspan(1);
  if (const program::Function* function = inlined_function(operands[0])) {
    const Register first = fill_registers(arguments);
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      bind(function->parameters[at], first + at);
    }
    compile(function->body, target);
    return;
  }
  if (target.kind == Target::Kind::stored && target.place + 1 == out_.top()) {
    out_.set_top(target.place);
  }
  const bool is_tail = target.kind == Target::Kind::returned;
  if (const FunctionId callee = known_callee(operands);
      callee && (!is_tail || callee == function_)) {
    compile_known_call(id, callee, target);
    return;
  }
  const Register window = out_.allocate();
  const Register function = fill_window(operands, is_tail);
  if (is_tail) {
    out_.emit({.op = Opcode::tail_call,
               .a = window,
               .b = out_.top(),
               .c = out_.counted_end(),
               .node = id});
    return;
  }
  out_.emit({.op = Opcode::call, .a = window, .b = function, .c = out_.top(), .node = id});
  deliver({.place = window, .may_be_taken = true}, target);
}

/// Fills the window whose first register is on top, and says where the function is. One that stays
/// in its binding's register is left there, unless it must be in the window.
Register Compiler::fill_window(Nodes operands, bool needs_function) {
  const Register window{out_.top().offset - static_cast<std::int32_t>(sizeof(Value))};
  const std::optional<Register> home = local_register(operands[0]);
  const Nodes arguments = operands.subspan(1);
  const bool is_also_argument = home && std::ranges::any_of(arguments, [&](NodeId argument) {
                                  return local_register(argument) == home;
                                });
  if (!home || is_also_argument) {
    store(operands[0], window);
  }
  out_.allocate_uncounted();
  fill_registers(arguments);
  if (!home || is_also_argument) {
    return window;
  }
  if (needs_function || node(operands[0]).last_use) {
    transfer(operand(operands[0]), window);
    return window;
  }
  return *home;
}

/// How many of the first arguments of a function's call of itself are in their registers already.
std::uint16_t Compiler::unchanged_parameters(Nodes arguments) const {
  std::uint16_t count = 0;
  while (count < std::min<std::size_t>(arguments.size(), UINT16_MAX) &&
         node(arguments[count]).last_use &&
         local_register(arguments[count]) == Register() + count) {
    ++count;
  }
  return count;
}

void Compiler::compile_known_call(NodeId id, FunctionId callee, Target target) {
  const bool is_tail = target.kind == Target::Kind::returned;
  const Register window = is_tail ? out_.allocate_uncounted() : out_.allocate();
  out_.allocate_uncounted();
  const Nodes arguments = program_.operands(id).subspan(1);
  const std::uint16_t kept = is_tail ? unchanged_parameters(arguments) : 0;
  fill_registers(arguments.subspan(kept));
  if (is_tail) {
    out_.emit_back({.op = Opcode::repeat,
                    .hint = kept,
                    .a = window,
                    .b = out_.top(),
                    .c = out_.counted_end(),
                    .node = id},
                   starts_[callee.index]);
    return;
  }
  const bool is_sibling = !program_.functions[callee].captures.empty();
  out_.emit({.op = is_sibling ? Opcode::call_sibling : Opcode::call_function,
             .a = window,
             .b = out_.top(),
             .node = id,
             .literal = address_of(callee)});
  deliver({.place = window, .may_be_taken = true}, target);
}

void Compiler::compile_outside_call(NodeId id, Register place) {
  const Register first = fill_registers(program_.operands(id));
  Instruction call{.op = Opcode::host, .a = place, .b = first, .c = out_.top(), .node = id};
  if (node(id).op == Op::builtin) {
    call.op = Opcode::builtin;
    call.literal = address_of(program::BuiltinId(node(id).datum));
  }
  out_.emit(std::move(call));
}

void Compiler::compile_effect(NodeId id, Register place) {
  const Op op = node(id).op;
  const Nodes operands = program_.operands(id);
  if (op == Op::perform) {
    const Register window = out_.allocate();
    out_.allocate_uncounted();
    fill_registers(operands);
    out_.emit({.op = Opcode::perform,
               .a = window,
               .c = out_.top(),
               .node = id,
               .literal = Value::integer(node(id).datum)});
    transfer({.place = window, .may_be_taken = true}, place);
    return;
  }
  const Register capability = operand(operands[0]).place;
  if (op == Op::parameter) {
    out_.emit({.op = Opcode::parameter, .a = place, .b = capability, .node = id});
    return;
  }
  if (optimise_ && op == Op::set_parameter && program::literal_base(program_, operands[1])) {
    next_parameter_ = operands[1];
    parameter_owner_ = capability;
  }
  const Register value = fill_registers(operands.subspan(1));
  out_.emit({.op = op == Op::abort ? Opcode::abort : Opcode::set_parameter,
             .b = capability,
             .c = value,
             .node = id});
  bytecode_.prototypes[function_].sets_parameter |= op == Op::set_parameter;
  transfer({.place = value, .may_be_taken = true}, place);
}

} // namespace leat::vm
