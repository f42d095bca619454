#include "check/recipe.hpp"

namespace leat::check {
namespace {

/// Every Int up to this size is exactly a Float.
constexpr std::int64_t exact_in_float = std::int64_t{1} << 53U;

program::Ground ground_of(types::Form form) {
  switch (form) {
  case types::Form::boolean:
    return program::Ground::boolean;
  case types::Form::integer:
    return program::Ground::integer;
  case types::Form::floating:
    return program::Ground::floating;
  case types::Form::string:
    return program::Ground::string;
  default:
    return program::Ground::unknown;
  }
}

program::Constant& constant_at(program::Program& code, program::NodeId node) {
  return code.constants[program::ConstantId(code.nodes[node].datum)];
}

/// Whether the numeral is of the form, or could be made so without changing its value.
bool fit_numeral(program::Constant& numeral, types::Form form) {
  const auto* integer = std::get_if<std::int64_t>(&numeral);
  if (integer == nullptr || form != types::Form::floating) {
    return form == (integer == nullptr ? types::Form::floating : types::Form::integer);
  }
  if (*integer < -exact_in_float || *integer > exact_in_float) {
    return false;
  }
  numeral = static_cast<double>(*integer);
  return true;
}

} // namespace

program::NodeId append_node(program::Program& code, program::Op op,
                            std::span<const program::NodeId> operands, std::uint32_t datum) {
  const auto first = static_cast<std::uint32_t>(code.operand_ids.size());
  code.operand_ids.insert(code.operand_ids.end(), operands.begin(), operands.end());
  return code.nodes.add({.op = op,
                         .datum = datum,
                         .first_operand = first,
                         .operand_count = static_cast<std::uint32_t>(operands.size())});
}

void default_numeral(types::Store& store, types::Type variable) {
  types::Cell& numeral = store.change(store.find(variable));
  numeral = {.form = types::Form::integer, .imposed = true, .origin = numeral.origin};
}

void refine(program::Program& code, program::NodeId node, Refinement refinement, types::Form form) {
  switch (refinement) {
  case Refinement::ground:
    code.nodes[node].ground = ground_of(form);
    break;
  case Refinement::numeral:
  case Refinement::zero:
    if (form == types::Form::floating) {
      program::Constant& numeral = constant_at(code, node);
      numeral = static_cast<double>(std::get<std::int64_t>(numeral));
    }
    break;
  case Refinement::ordering: {
    const auto operands = code.operands(node);
    const bool is_right = code.nodes[operands[1]].op == program::Op::constant;
    if (fit_numeral(constant_at(code, operands[is_right ? 1 : 0]), form)) {
      code.nodes[node].ground = ground_of(form);
    }
    break;
  }
  }
}

} // namespace leat::check
