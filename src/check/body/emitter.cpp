#include "check/body/emitter.hpp"

namespace leat::check {

NodeId Emitter::add(Op op, SyntaxId at, std::span<const NodeId> operands, std::uint32_t datum) {
  recipe_.node_anchors.push_back(extent_.anchor(at));
  return append_node(recipe_.code, op, operands, datum);
}

NodeId Emitter::add(Op op, SyntaxId at, std::initializer_list<NodeId> operands,
                    std::uint32_t datum) {
  return add(op, at, std::span(operands.begin(), operands.size()), datum);
}

NodeId Emitter::primitive(program::Primitive primitive, SyntaxId at,
                          std::span<const NodeId> operands) {
  return add(Op::primitive, at, operands, static_cast<std::uint32_t>(primitive));
}

program::ConstantId Emitter::store(program::Constant constant) {
  return recipe_.code.constants.add(std::move(constant));
}

NodeId Emitter::constant(SyntaxId at, program::Constant constant) {
  return add(Op::constant, at, {}, store(std::move(constant)).index);
}

NodeId Emitter::text(SyntaxId at, std::string_view text) {
  return constant(at, std::string(text));
}

BindingId Emitter::binding(SyntaxId at) {
  recipe_.binding_anchors.push_back(extent_.anchor(at));
  return BindingId(recipe_.code.binding_count++);
}

NodeId Emitter::read(SyntaxId at, BindingId binding) {
  return add(Op::read, at, {}, binding.index);
}

NodeId Emitter::bind(SyntaxId at, BindingId binding, NodeId value) {
  return add(Op::bind, at, {value}, binding.index);
}

BindingId Emitter::hold(SyntaxId at, NodeId value, std::vector<NodeId>& statements) {
  const BindingId held = binding(at);
  statements.push_back(bind(at, held, value));
  return held;
}

NodeId Emitter::sequence(SyntaxId at, std::vector<NodeId> statements, NodeId value) {
  if (statements.empty()) {
    return value;
  }
  statements.push_back(value);
  return add(Op::sequence, at, statements);
}

NodeId Emitter::closure(SyntaxId at, std::vector<BindingId> parameters, NodeId body) {
  if (parameters.empty()) {
    parameters.push_back(binding(at));
  }
  const program::FunctionId function =
      recipe_.code.functions.add({.parameters = std::move(parameters), .body = body});
  return add(Op::closure, at, {}, function.index);
}

program::Function& Emitter::function_of(NodeId closure) {
  return recipe_.code.functions[program::FunctionId((*this)[closure].datum)];
}

program::PlanId Emitter::plan(program::PipelinePlan plan) {
  return recipe_.code.plans.add(std::move(plan));
}

void Emitter::wrap(NodeId node, const std::function<NodeId(NodeId)>& build) {
  auto& nodes = recipe_.code.nodes;
  const NodeId inner = nodes.add(nodes[node]);
  recipe_.node_anchors.push_back(recipe_.node_anchors[node.index]);
  moved_.resize(nodes.size());
  moved_[inner.index] = std::exchange(moved_[node.index], inner);
  const NodeId outer = build(inner);
  nodes[node] = std::exchange(nodes[outer], {.op = Op::sequence});
  recipe_.node_anchors[node.index] = recipe_.node_anchors[outer.index];
}

NodeId Emitter::original(NodeId node) const {
  while (node.index < moved_.size() && moved_[node.index]) {
    node = moved_[node.index];
  }
  return node;
}

} // namespace leat::check
