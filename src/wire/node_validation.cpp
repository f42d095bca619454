#include "wire/node_validation.hpp"

#include "wire/node_layout.hpp"
#include "wire/validation.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <variant>

namespace leat::wire {
namespace {

using program::Op;

/// One for each arrow outside brackets.
std::size_t builtin_arity(std::string_view type) {
  std::size_t arity = 0;
  int depth = 0;
  for (std::size_t at = 0; at < type.size(); ++at) {
    if (type.substr(at).starts_with("->")) {
      arity += depth == 0 ? 1 : 0;
    } else if (type[at] == '{') {
      ++depth;
    } else if (type[at] == '}') {
      --depth;
    }
  }
  return arity;
}

std::size_t plan_operand_count(const program::PipelinePlan& plan) {
  std::size_t count = 0;
  for (const program::StagePlan& stage : plan.stages) {
    const auto operands = std::ranges::count_if(stage.redirects, program::takes_operand);
    count += 1 + stage.variables.size() + static_cast<std::size_t>(operands);
  }
  return count;
}

class NodeRules {
public:
  NodeRules(const program::Program& program, const program::BuiltinCatalog& builtins)
      : program_(program), builtins_(builtins) {}

  /// After this, the node's datum and operands can be followed.
  void check_ids(const program::Node& node) const {
    const NodeLayout layout = layout_of(node.op);
    require(node.operand_count >= layout.least_operands &&
                node.operand_count <= layout.most_operands &&
                std::size_t{node.first_operand} + node.operand_count <= program_.operand_ids.size(),
            "code with the wrong number of operands");
    require(names_a_row(layout.datum, node.datum) &&
                (!node.site || node.site.index < program_.sites.size()),
            "an id that names nothing");
  }

  void check_operands(const program::Node& node) const {
    require(has_right_operands(node), "code with the wrong operands");
    for (std::size_t at = 0; at < node.operand_count; ++at) {
      require(may_stand_in(node, at), "code with a part out of its place");
    }
  }

  bool stands_alone(const program::Node& node) const {
    return node.op != Op::bind && node.op != Op::bind_group && node.op != Op::entry &&
           node.op != Op::spread && !(node.op == Op::closure && function_of(node).inlined);
  }

private:
  const program::Node& operand(const program::Node& node, std::size_t position) const {
    return program_.nodes[program_.operand_ids[node.first_operand + position]];
  }

  const program::Function& function_of(const program::Node& closure) const {
    return program_.functions[program::FunctionId(closure.datum)];
  }

  bool names_a_row(Datum kind, std::uint32_t datum) const {
    switch (kind) {
    case Datum::number:
      return true;
    case Datum::constant:
      return datum < program_.constants.size();
    case Datum::binding:
      return datum < program_.binding_count;
    case Datum::optional_binding:
      return datum < program_.binding_count || !program::BindingId(datum);
    case Datum::function:
      return datum < program_.functions.size() && datum != program_.entry.index;
    case Datum::builtin:
      return datum < builtins_.size();
    case Datum::plan:
      return datum < program_.plans.size();
    }
    return false;
  }

  bool names_text(const program::Node& node) const {
    return std::holds_alternative<std::string>(program_.constants[program::ConstantId(node.datum)]);
  }

  bool is_text(const program::Node& node) const {
    return node.op == Op::constant && names_text(node);
  }

  bool is_path(const program::Node& node) const {
    const program::Node* step = &operand(node, 0);
    for (std::uint32_t left = node.steps; left > 0; --left) {
      if (step->op != Op::field && step->op != Op::element) {
        return false;
      }
      step = &operand(*step, 0);
    }
    return node.steps > 0;
  }

  bool is_builtin_call(const program::Node& node) const {
    using enum program::Lowering;
    const program::BuiltinSignature& entry = builtins_.signature(program::BuiltinId(node.datum));
    const bool has_body = entry.lowering == call || entry.lowering == within ||
                          entry.lowering == use || entry.lowering == range || entry.lowering == sum;
    return has_body && node.operand_count == builtin_arity(entry.type) &&
           (node.site || !entry.has_site());
  }

  bool is_primitive_call(const program::Node& node) const {
    const auto primitive = static_cast<program::Primitive>(node.datum);
    const bool admits =
        primitive == program::Primitive::readmit || primitive == program::Primitive::readmit_call;
    return node.datum <= UINT8_MAX && (node.site || !admits) &&
           node.operand_count == operand_count(primitive, node.operand_count);
  }

  bool has_right_operands(const program::Node& node) const {
    constexpr auto fold = static_cast<std::uint32_t>(program::Loop::fold);
    switch (node.op) {
    case Op::builtin:
      return is_builtin_call(node);
    case Op::primitive:
      return is_primitive_call(node);
    case Op::pipeline:
      return node.operand_count == plan_operand_count(program_.plans[program::PlanId(node.datum)]);
    case Op::loop:
      return node.datum <= fold && node.operand_count == (node.datum == fold ? 3U : 2U);
    case Op::match_scalar:
      return node.operand_count % 2 == 0;
    case Op::variant:
      return names_text(node);
    case Op::handle:
      return is_text(operand(node, 0));
    case Op::lookup:
    case Op::update:
      return node.steps < program_.nodes.size() && is_path(node);
    default:
      return true;
    }
  }

  bool may_stand_in(const program::Node& parent, std::size_t position) const {
    const program::Node& node = operand(parent, position);
    const bool heads_an_arm = position % 2 == 1 && position + 1 < parent.operand_count;
    switch (parent.op) {
    case Op::sequence:
      return node.op == Op::bind || node.op == Op::bind_group || stands_alone(node);
    case Op::bind_group:
      return node.op == Op::closure && stands_alone(node) &&
             function_of(node).captures == function_of(operand(parent, 0)).captures;
    case Op::list:
    case Op::words:
      return node.op == Op::spread || stands_alone(node);
    case Op::object:
      return node.op == Op::spread || node.op == Op::entry;
    case Op::match_scalar:
      return heads_an_arm ? node.op == Op::constant : stands_alone(node);
    case Op::match_tag:
      return heads_an_arm ? is_text(node) : stands_alone(node);
    case Op::loop:
    case Op::apply:
      return stands_alone(node) ||
             (position == 0 && node.op == Op::closure &&
              function_of(node).parameters.size() + 1 == parent.operand_count);
    default:
      return stands_alone(node);
    }
  }

  const program::Program& program_;
  const program::BuiltinCatalog& builtins_;
};

} // namespace

void validate_nodes(const program::Program& program, const program::BuiltinCatalog& builtins) {
  for (const program::Constant& constant : program.constants) {
    const auto* number = std::get_if<double>(&constant);
    require(number == nullptr || std::isfinite(*number), "a Float that is not finite");
  }
  for (const program::NodeId operand : program.operand_ids) {
    row_at(program.nodes, operand);
  }
  const NodeRules rules(program, builtins);
  std::size_t operands = 0;
  for (const program::Node& node : program.nodes) {
    rules.check_ids(node);
    operands += node.operand_count;
  }
  require(operands <= program.nodes.size(), "code that is not a tree");
  for (const program::Node& node : program.nodes) {
    rules.check_operands(node);
  }
  for (const program::Function& function : program.functions) {
    require(rules.stands_alone(row_at(program.nodes, function.body)),
            "code with a part out of its place");
  }
}

} // namespace leat::wire
