// In `[...$acc, seen: [...$acc[seen], $key: true]]` the inner map would be copied, since `acc`
// still holds it. But that field of `acc` is dead by then, so `acc` can let go of it first.
#include "base/native_stack.hpp"
#include "program/ownership.hpp"
#include "vm/compiler/compiler.hpp"

#include <algorithm>
#include <ranges>

namespace leat::vm {

using program::Op;

namespace {

/// The searches here are cut short, so that compiling stays linear.
constexpr std::size_t most_values_searched = 64;
constexpr std::size_t most_nodes_searched = 256;

bool is_same_key(const program::Program& program, program::NodeId one, program::NodeId other) {
  return program.constants[program::ConstantId(program.nodes[one].datum)] ==
         program.constants[program::ConstantId(program.nodes[other].datum)];
}

/// Looks at what some nodes do with one binding of a record.
class FieldSearch {
public:
  FieldSearch(const program::Program& program, std::uint32_t record, program::NodeId key)
      : program_(program), record_(record), key_(key) {}

  /// Whether the node surely reads no more of the record than its other fields.
  bool spares_field(program::NodeId id) {
    const program::Node& node = program_.nodes[id];
    const std::span<const program::NodeId> operands = program_.operands(id);
    if (++searched_ > most_nodes_searched || is_record(id)) {
      return false;
    }
    if (node.op == Op::closure) {
      const program::Function& function = program_.functions[program::FunctionId(node.datum)];
      return function.inlined
                 ? spares_field(function.body)
                 : std::ranges::count(function.captures, program::BindingId(record_)) == 0;
    }
    if (node.op == Op::update && !spares_field(root_of(id))) {
      return false;
    }
    if (node.op == Op::field && is_record(operands[0])) {
      saw_last_use_ = saw_last_use_ || program_.nodes[operands[0]].last_use;
      return is_constant(key_) && is_constant(operands[1]) &&
             !is_same_key(program_, key_, operands[1]);
    }
    return std::ranges::all_of(operands,
                               [&](program::NodeId operand) { return spares_field(operand); });
  }

  bool saw_last_use() const { return saw_last_use_; }

private:
  bool is_record(program::NodeId id) const {
    return program_.nodes[id].op == Op::read && program_.nodes[id].datum == record_;
  }

  bool is_constant(program::NodeId id) const { return program_.nodes[id].op == Op::constant; }

  program::NodeId root_of(program::NodeId update) const {
    return program::leaf_operands(program_, update).front();
  }

  const program::Program& program_;
  std::uint32_t record_;
  program::NodeId key_;
  std::size_t searched_ = 0;
  bool saw_last_use_ = false;
};

} // namespace

/// Notes the fields that die while the values of an `object` or an `update` are evaluated.
void Compiler::find_dead_fields(NodeId id, Nodes values, NodeId base) {
  // A handler may still need the whole record.
  if (!optimise_ || open_recovers_ != 0 || values.size() > most_values_searched) {
    return;
  }
  const Nodes operands = program_.operands(id);
  if (node(id).op == Op::update && node(id).steps == 1 && node(operands[0]).op == Op::field) {
    note_if_dead({.value = operands[1], .record = base, .key = values[1]}, values, base);
  }
  for (const NodeId entry : node(id).op == Op::object ? operands : Nodes()) {
    if (node(entry).op != Op::entry) {
      continue;
    }
    DeadField field{
        .value = program_.operands(entry)[1], .record = base, .key = program_.operands(entry)[0]};
    const NodeId inner = program::literal_base(program_, field.value);
    if (!base && inner && node(inner).op == Op::field) {
      field.record = program_.operands(inner)[0];
      field.key = program_.operands(inner)[1];
    }
    note_if_dead(field, values, base);
  }
}

void Compiler::note_if_dead(DeadField field, Nodes values, NodeId base) {
  // A key that is computed has to be in its register still, when the value is built.
  const bool has_key =
      node(field.key).op == Op::constant || (field.record == base && local_register(field.key));
  if (!field.record || !local_register(field.record) || !has_key) {
    return;
  }
  FieldSearch search(program_, node(field.record).datum, field.key);
  bool is_later = false;
  for (const NodeId value : values) {
    if (value != base && (is_later || node(value).op == Op::read) && !search.spares_field(value)) {
      return;
    }
    is_later = is_later || value == field.value;
  }
  if (field.record == base ? stays_in_place(base) : search.saw_last_use()) {
    note_final_literals(field);
  }
}

/// The field is dead at each literal that ends the value's evaluation.
void Compiler::note_final_literals(DeadField field) {
  const Op op = node(field.value).op;
  const Nodes operands = program_.operands(field.value);
  Nodes endings;
  if (op == Op::object || op == Op::update || op == Op::list) {
    dead_fields_.push_back(field);
  } else if (op == Op::sequence && !operands.empty()) {
    endings = operands.last(1);
  } else if (op == Op::branch || op == Op::match_scalar || op == Op::match_tag ||
             op == Op::lookup) {
    endings = operands.subspan(1);
  }
  for (const NodeId ending : endings) {
    field.value = ending;
    with_stack_room([&] { note_final_literals(field); });
  }
}

/// Called when all that a literal is made of has been evaluated.
void Compiler::release_dead_field(NodeId value) {
  auto nearest = std::views::reverse(dead_fields_) | std::views::take(most_values_searched);
  const auto field = std::ranges::find(nearest, value, &DeadField::value);
  if (field == nearest.end()) {
    return;
  }
  Instruction release{.op = Opcode::release_field, .a = operand(field->record).place};
  if (std::optional<Value> key = literal_of(field->key)) {
    release.op = Opcode::release_field_literal;
    release.literal = std::move(*key);
  } else {
    release.c = operand(field->key).place;
  }
  out_.emit(std::move(release));
}

} // namespace leat::vm
