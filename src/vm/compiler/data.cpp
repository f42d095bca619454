// Literals, and the parts of lists and records.
#include "program/operands.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/compiler/compiler.hpp"

#include <algorithm>

namespace leat::vm {

using program::Op;

void Compiler::compile_wrapper(NodeId id, Register place) {
  if (node(id).op == Op::concatenate) {
    const Register first = fill_registers(program_.operands(id));
    out_.emit({.op = Opcode::concatenate, .a = place, .b = first, .c = out_.top(), .node = id});
    return;
  }
  Value tag = constant(program::ConstantId(node(id).datum));
  if (std::optional<Value> payload = literal_of(program_.operands(id)[0])) {
    load(Value::variant(std::move(tag), std::move(*payload)), place);
    return;
  }
  const Operand payload = operand(program_.operands(id)[0]);
  out_.emit({.op = Opcode::make_variant,
             .takes_b = payload.may_be_taken,
             .a = place,
             .b = payload.place,
             .node = id,
             .literal = std::move(tag)});
}

/// A base that is a binding's last use is changed in the binding's own register.
bool Compiler::stays_in_place(NodeId base) const {
  return base && node(base).last_use && local_register(base);
}

Register Compiler::base_register(NodeId base, Register own) const {
  return stays_in_place(base) ? homes_[node(base).datum].place : own;
}

/// Evaluates all that a literal or an update is made of, before any of it is put together.
Register Compiler::fill_around(NodeId id, Nodes values, NodeId base) {
  const std::optional<Register> capability =
      id == next_parameter_ ? std::optional(parameter_owner_) : std::nullopt;
  const Register first =
      fill_registers(values, {.left_in_place = stays_in_place(base) ? base : NodeId()});
  if (capability) {
    out_.emit({.op = Opcode::release_parameter, .b = *capability});
  }
  return first;
}

std::optional<Value> Compiler::literal_list(Nodes items, bool as_words) const {
  if (!std::ranges::all_of(
          items, [&](NodeId item) { return optimise_ && node(item).op == Op::constant; })) {
    return std::nullopt;
  }
  Value list = reserved_list(items.size());
  for (const NodeId item : items) {
    Value value = constant(program::ConstantId(node(item).datum));
    push_back(list, as_words ? scalar_string(std::move(value)) : std::move(value));
  }
  return list;
}

void Compiler::compile_list(NodeId id, Register place) {
  const Nodes items = program_.operands(id);
  const bool as_words = node(id).op == Op::words;
  if (std::optional<Value> literal = literal_list(items, as_words)) {
    load(std::move(*literal), place);
    return;
  }
  const NodeId base = program::literal_base(program_, id);
  const Register first = fill_around(id, program::leaf_operands(program_, id), base);
  const auto is_spread = [&](NodeId item) { return node(item).op == Op::spread; };
  const auto before =
      static_cast<std::size_t>(std::ranges::find_if(items, is_spread) - items.begin());
  Register list = place;
  if (before == items.size()) {
    out_.emit({.op = Opcode::make_list, .a = list, .b = first, .c = out_.top(), .node = id});
  } else {
    list = base_register(base, first + before);
    for (std::size_t at = before; at-- > 0;) {
      out_.emit({.op = Opcode::push_front, .a = list, .b = first + at, .node = id});
    }
    for (std::size_t at = before + 1; at < items.size(); ++at) {
      out_.emit({.op = is_spread(items[at]) ? Opcode::append : Opcode::push_back,
                 .a = list,
                 .b = first + at,
                 .node = id});
    }
  }
  if (as_words) {
    out_.emit({.op = Opcode::make_words, .a = list, .node = id});
  }
  transfer({.place = list, .may_be_taken = true}, place);
}

/// A blank record with the keys of a literal, if they are all constant and distinct.
std::optional<Value> Compiler::fixed_keys(Nodes entries) const {
  Keys keys;
  for (const NodeId entry : entries) {
    const std::optional<Value> key =
        node(entry).op == Op::entry ? literal_of(program_.operands(entry)[0]) : std::nullopt;
    if (!key || keys.find(*key)) {
      return std::nullopt;
    }
    keys.add(*key);
  }
  return keys.interned().blank_record();
}

void Compiler::compile_object(NodeId id, Register place) {
  const Nodes entries = program_.operands(id);
  std::vector<NodeId> values;
  for (const NodeId entry : entries) {
    const Nodes parts = program_.operands(entry);
    const bool carries_key = node(entry).op == Op::entry && literal_of(parts[0]);
    values.insert(values.end(), parts.begin() + (carries_key ? 1 : 0), parts.end());
  }
  const NodeId base = program::literal_base(program_, id);
  Register next = fill_around(id, values, base);
  if (std::optional<Value> blank = fixed_keys(entries)) {
    out_.emit({.op = Opcode::make_record,
               .a = place,
               .b = next,
               .c = out_.top(),
               .node = id,
               .literal = std::move(*blank)});
    return;
  }
  const Register record = base ? base_register(base, next) : out_.allocate();
  if (base) {
    next = next + 1;
  } else {
    load(Value::empty_record(), record);
  }
  for (const NodeId entry : entries.subspan(base ? 1 : 0)) {
    Instruction change{.op = Opcode::set_field, .a = record, .b = next, .node = id};
    if (node(entry).op == Op::spread) {
      change.op = Opcode::merge;
      change.hint = node(entry).datum == 1 ? 1 : 0;
    } else if (std::optional<Value> key = literal_of(program_.operands(entry)[0])) {
      change.op = Opcode::set_field_literal;
      change.literal = std::move(*key);
    } else {
      change.c = next;
      change.b = next + 1;
    }
    next = change.b + 1;
    out_.emit(std::move(change));
  }
  transfer({.place = record, .may_be_taken = true}, place);
}

void Compiler::compile_update(NodeId id, Register place) {
  const std::vector<NodeId> values = program::leaf_operands(program_, id);
  const Register first = fill_around(id, values, values.front());
  const Register root = base_register(values.front(), first);
  out_.emit({.op = Opcode::update, .a = root, .b = first + 1, .c = out_.top(), .node = id});
  transfer({.place = root, .may_be_taken = true}, place);
}

/// Evaluates the key of a `field` or an `element`, and gives its instruction, without a target.
Instruction Compiler::part_instruction(NodeId id, Operand whole, bool may_be_absent) {
  const NodeId key = program_.operands(id)[1];
  Instruction part{
      .takes_b = whole.may_be_taken, .takes_part = node(id).last_use, .b = whole.place, .node = id};
  if (node(id).op == Op::element) {
    part.op = may_be_absent ? Opcode::try_element : Opcode::element;
    part.c = operand(key).place;
  } else if (std::optional<Value> literal = literal_of(key)) {
    part.op = may_be_absent ? Opcode::try_field_literal : Opcode::field_literal;
    part.literal = std::move(*literal);
  } else {
    part.op = may_be_absent ? Opcode::try_field : Opcode::field;
    part.c = operand(key).place;
  }
  return part;
}

void Compiler::compile_part(NodeId id, Register place) {
  Instruction part = part_instruction(id, operand(program_.operands(id)[0]), false);
  part.a = place;
  out_.emit(std::move(part));
}

void Compiler::compile_list_pattern(NodeId id, Register place) {
  const Op op = node(id).op;
  const Register list = fill_registers(program_.operands(id));
  out_.emit({.op = op == Op::drop_first ? Opcode::drop_first : Opcode::expect_length,
             .hint = static_cast<std::uint16_t>(op == Op::expect_at_least ? 1 : 0),
             .a = list,
             .node = id,
             .literal = Value::integer(node(id).datum)});
  transfer({.place = list, .may_be_taken = true}, place);
}

} // namespace leat::vm
