#include "vm/compiler/compiler.hpp"

#include "base/native_stack.hpp"

#include <bit>
#include <stdexcept>
#include <string>
#include <variant>

namespace leat::vm {

using program::Op;

namespace {

struct ConstantValue {
  Value operator()(std::monostate /*unit*/) const { return {}; }

  Value operator()(bool truth) const { return Value::boolean(truth); }

  Value operator()(std::int64_t number) const { return Value::integer(number); }

  Value operator()(double number) const { return Value::floating(number); }

  Value operator()(const std::string& text) const { return Value::string(text); }
};

bool is_operator(Op op) {
  return op >= Op::add && op <= Op::logical_not;
}

} // namespace

Compiler::Compiler(Code& code, Bytecode& bytecode)
    : code_(code), program_(code.unit()->program), optimise_(code.optimised()), bytecode_(bytecode),
      out_(bytecode.instructions), homes_(program_.binding_count),
      starts_(program_.functions.size()) {}

void Compiler::compile_program() {
  const std::size_t count = program_.functions.size();
  bytecode_.prototypes.items.resize(count);
  bytecode_.instructions.reserve(program_.nodes.size() + 2);
  for (std::size_t index = 0; index < count; ++index) {
    const program::Function& function = program_.functions.items[index];
    if (function.self && !function.inlined) {
      homes_[function.self.index].function = program::FunctionId(index);
    }
  }
  find_loop_sources();
  for (std::size_t index = 0; index < count; ++index) {
    if (!program_.functions.items[index].inlined) {
      compile_function(program::FunctionId(index));
    }
  }
  link_calls();
  choose_routines(bytecode_.instructions, optimise_);
}

void Compiler::compile_function(program::FunctionId id) {
  const program::Function& function = program_.functions[id];
  Prototype& prototype = bytecode_.prototypes[id];
  prototype = {.parameter_count = static_cast<std::uint32_t>(function.parameters.size()),
               .code = &code_,
               .function = id};
  function_ = id;
  starts_[id.index] = out_.position();
  out_.begin_function(prototype);
  for (const program::BindingId parameter : function.parameters) {
    bind(parameter, out_.allocate());
  }
  for (std::uint32_t capture = 0; capture < function.captures.size(); ++capture) {
    Home& home = homes_[function.captures[capture].index];
    home = {.owner = id, .is_capture = true, .capture = capture, .function = home.function};
  }
  compile(function.body, {.kind = Target::Kind::returned});
  prototype.frame_end = out_.frame_end();
}

void Compiler::link_calls() {
  std::vector<Instruction>& instructions = bytecode_.instructions;
  for (Prototype& prototype : bytecode_.prototypes) {
    if (prototype.function) {
      prototype.entry = &instructions[starts_[prototype.function.index]];
    }
  }
  for (std::size_t position = 0; position < instructions.size(); ++position) {
    Instruction& call = instructions[position];
    if (call.op == Opcode::call_function || call.op == Opcode::call_sibling) {
      const Prototype& callee = prototype_in(call.literal);
      call.c = {(call.a + window_header).offset + callee.frame_end.offset};
      out_.aim(position, starts_[callee.function.index]);
    }
  }
}

void Compiler::compile(NodeId id, Target target) {
  const RegisterScope scope(out_);
  with_stack_room([&] { compile_node(id, target); });
}

/// Nodes that choose or call pass their target on. Any other needs a register.
void Compiler::compile_node(NodeId id, Target target) {
  switch (node(id).op) {
  case Op::sequence:
    compile_sequence(program_.operands(id), target);
    break;
  case Op::branch:
    compile_branch(program_.operands(id), target);
    break;
  case Op::match_scalar:
  case Op::match_tag:
    compile_match(id, target);
    break;
  case Op::lookup:
    compile_lookup(id, target);
    break;
  case Op::recover:
    compile_recover(id, target);
    break;
  case Op::handle:
    compile_handle(id, target);
    break;
  case Op::loop:
    compile_loop(id, target);
    break;
  case Op::apply:
    compile_apply(id, target);
    break;
  default:
    if (target.kind == Target::Kind::stored) {
      if (target.place + 1 == out_.top()) {
        out_.set_top(target.place);
      }
      compile_value(id, target.place);
    } else if (target.kind == Target::Kind::unpacked && node(id).op == Op::variant) {
      compile_unpacked(id, target.place);
    } else if (target.kind == Target::Kind::returned || node(id).op != Op::constant) {
      deliver(operand(id), target);
    }
    break;
  }
}

void Compiler::compile_value(NodeId id, Register place) {
  switch (node(id).op) {
  case Op::constant:
    load(constant(program::ConstantId(node(id).datum)), place);
    break;
  case Op::read:
    if (local_register(id)) {
      transfer(operand(id), place);
    } else {
      load_binding(program::BindingId(node(id).datum), place);
    }
    break;
  case Op::closure:
    compile_closure(program::FunctionId(node(id).datum), place);
    break;
  case Op::builtin:
  case Op::primitive:
  case Op::pipeline:
    compile_outside_call(id, place);
    break;
  case Op::add:
  case Op::subtract:
  case Op::multiply:
  case Op::divide:
  case Op::floor_divide:
  case Op::modulo:
  case Op::negate:
    compile_arithmetic(id, place);
    break;
  case Op::equal:
  case Op::not_equal:
  case Op::less:
  case Op::less_equal:
  case Op::greater:
  case Op::greater_equal:
  case Op::logical_not:
    compile_truth(id, place);
    break;
  case Op::concatenate:
  case Op::variant:
    compile_wrapper(id, place);
    break;
  case Op::list:
  case Op::words:
    compile_list(id, place);
    break;
  case Op::object:
    compile_object(id, place);
    break;
  case Op::field:
  case Op::element:
    compile_part(id, place);
    break;
  case Op::update:
    compile_update(id, place);
    break;
  case Op::expect_length:
  case Op::expect_at_least:
  case Op::drop_first:
    compile_list_pattern(id, place);
    break;
  case Op::perform:
  case Op::parameter:
  case Op::set_parameter:
  case Op::abort:
    compile_effect(id, place);
    break;
  default:
    throw std::logic_error("a node of the checked program stands where it cannot");
  }
}

void Compiler::store(NodeId id, Register place) {
  compile(id, {.place = place});
}

void Compiler::deliver(Operand value, Target target) {
  if (target.kind == Target::Kind::stored) {
    transfer(value, target.place);
  } else if (target.kind == Target::Kind::returned) {
    // The result is taken, so it needs no releasing.
    const Register end = value.place + 1 == out_.counted_end() ? value.place : out_.counted_end();
    out_.emit({.op = Opcode::finish, .b = value.place, .c = end});
  } else if (target.kind == Target::Kind::unpacked) {
    out_.emit({.op = Opcode::tag, .a = target.place + 1, .b = value.place});
    out_.emit({.op = Opcode::payload,
               .takes_b = value.may_be_taken,
               .a = target.place,
               .b = value.place});
  }
}

void Compiler::transfer(Operand value, Register place) {
  if (value.place != place) {
    out_.emit(
        {.op = value.may_be_taken ? Opcode::move : Opcode::copy, .a = place, .b = value.place});
  }
}

void Compiler::load(Value literal, Register place) {
  const Opcode op = literal.is_unit() ? Opcode::clear : Opcode::load;
  out_.emit({.op = op, .a = place, .literal = std::move(literal)});
}

Register Compiler::allocate_for(NodeId id) {
  return is_operator(node(id).op) ? out_.allocate_uncounted() : out_.allocate();
}

Compiler::Operand Compiler::operand(NodeId id) {
  if (const std::optional<Register> place = local_register(id)) {
    return {.place = *place, .may_be_taken = node(id).last_use};
  }
  const Register place = allocate_for(id);
  store(id, place);
  return {.place = place, .may_be_taken = true};
}

/// A binding's register is read only when the instruction runs, as `decide_ownership` expects.
std::pair<Compiler::Operand, Compiler::Operand> Compiler::operand_pair(NodeId left, NodeId right) {
  const Operand first = operand(left);
  return {first, operand(right)};
}

/// Puts values in a run of new registers, plain reads last, and gives the first register.
Register Compiler::fill_registers(Nodes values, Exceptions exceptions) {
  const Register first = out_.top();
  for (const NodeId value : values) {
    if (value == exceptions.counted_range) {
      load_bounds(value);
    } else if (const Register place = allocate_for(value); !local_register(value)) {
      store(value, place);
    }
  }
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] != exceptions.left_in_place && values[at] != exceptions.counted_range &&
        local_register(values[at])) {
      transfer(operand(values[at]), first + at);
    }
  }
  return first;
}

void Compiler::bind(program::BindingId binding, Register place) {
  if (binding) {
    Home& home = homes_[binding.index];
    home = {.owner = function_, .place = place, .function = home.function};
  }
}

std::optional<Register> Compiler::local_register(NodeId id) const {
  if (node(id).op != Op::read) {
    return std::nullopt;
  }
  const Home& home = homes_[node(id).datum];
  return home.owner == function_ && !home.is_capture ? std::optional(home.place) : std::nullopt;
}

void Compiler::load_binding(program::BindingId binding, Register place) {
  const Home& home = homes_[binding.index];
  if (home.owner == function_ && home.is_capture) {
    out_.emit({.op = Opcode::load_capture, .a = place, .literal = Value::integer(home.capture)});
  } else if (home.owner == function_) {
    transfer({.place = home.place}, place);
  } else if (!home.function) {
    throw std::logic_error("the checked program reads a binding that is not in reach");
  } else if (program_.functions[home.function].captures.empty()) {
    out_.emit({.op = Opcode::load_function, .a = place, .literal = address_of(home.function)});
  } else {
    out_.emit({.op = Opcode::load_sibling,
               .a = place,
               .b = running_closure,
               .literal = address_of(home.function)});
  }
}

Value Compiler::constant(program::ConstantId id) const {
  return std::visit(ConstantValue(), program_.constants[id]);
}

/// The value of a constant node, for an instruction that can carry it.
std::optional<Value> Compiler::literal_of(NodeId id) const {
  if (!optimise_ || node(id).op != Op::constant) {
    return std::nullopt;
  }
  return constant(program::ConstantId(node(id).datum));
}

Value Compiler::address_of(program::FunctionId id) const {
  return Value::integer(std::bit_cast<std::int64_t>(&bytecode_.prototypes[id]));
}

Value Compiler::address_of(program::BuiltinId id) const {
  return Value::integer(std::bit_cast<std::int64_t>(code_.builtins()[id].body));
}

} // namespace leat::vm
