#include "program/operands.hpp"

#include <algorithm>
#include <span>

namespace leat::program {

FunctionId function_of(const Program& program, NodeId closure) {
  return FunctionId(program.nodes[closure].datum);
}

BindingId binding_made_by(const Node& node) {
  const bool binds = node.op == Op::bind || node.op == Op::match_tag || node.op == Op::recover ||
                     node.op == Op::lookup || node.op == Op::handle;
  return binds ? BindingId(node.datum) : BindingId();
}

std::vector<NodeId> leaf_operands(const Program& program, NodeId id) {
  const std::span<const NodeId> operands = program.operands(id);
  std::vector<NodeId> leaves;
  if (program.nodes[id].op == Op::update) {
    leaves.push_back(operands[1]);
    NodeId path = operands[0];
    for (std::uint32_t step = 0; step < program.nodes[id].steps; ++step) {
      leaves.push_back(program.operands(path)[1]);
      path = program.operands(path)[0];
    }
    leaves.push_back(path);
    std::ranges::reverse(leaves);
    return leaves;
  }
  leaves.reserve(operands.size());
  for (const NodeId& operand : operands) {
    const Op op = program.nodes[operand].op;
    const std::span<const NodeId> parts =
        op == Op::spread || op == Op::entry ? program.operands(operand) : std::span(&operand, 1);
    leaves.insert(leaves.end(), parts.begin(), parts.end());
  }
  return leaves;
}

NodeId literal_base(const Program& program, NodeId id) {
  const Op op = program.nodes[id].op;
  if (op != Op::list && op != Op::object) {
    return {};
  }
  for (const NodeId operand : program.operands(id)) {
    if (program.nodes[operand].op == Op::spread) {
      return program.operands(operand)[0];
    }
    if (op == Op::object) {
      break;
    }
  }
  return {};
}

} // namespace leat::program
