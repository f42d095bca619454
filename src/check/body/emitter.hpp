// Builds a recipe's code, keeping for each node and binding the syntax that it stands for.
#pragma once

#include "check/body/query.hpp"
#include "check/recipe.hpp"
#include "program/program.hpp"

#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

namespace leat::check {

using SyntaxId = syntax::NodeId;
using program::BindingId;
using program::NodeId;
using program::Op;

class Emitter {
public:
  Emitter(Recipe& recipe, const Extent& extent) : recipe_(recipe), extent_(extent) {}

  NodeId add(Op op, SyntaxId at, std::span<const NodeId> operands, std::uint32_t datum = no_datum);
  NodeId add(Op op, SyntaxId at, std::initializer_list<NodeId> operands,
             std::uint32_t datum = no_datum);
  NodeId primitive(program::Primitive primitive, SyntaxId at,
                   std::span<const NodeId> operands = {});

  program::ConstantId store(program::Constant constant);
  NodeId constant(SyntaxId at, program::Constant constant);
  NodeId text(SyntaxId at, std::string_view text);

  NodeId unit(SyntaxId at) { return constant(at, {}); }

  BindingId binding(SyntaxId at);
  NodeId read(SyntaxId at, BindingId binding);
  NodeId bind(SyntaxId at, BindingId binding, NodeId value);

  /// Binds the value to a new binding, at the end of `statements`.
  BindingId hold(SyntaxId at, NodeId value, std::vector<NodeId>& statements);

  /// The statements, and then the value.
  NodeId sequence(SyntaxId at, std::vector<NodeId> statements, NodeId value);

  /// A closure without parameters gets one for its `()`.
  NodeId closure(SyntaxId at, std::vector<BindingId> parameters, NodeId body);

  program::Function& function_of(NodeId closure);
  program::PlanId plan(program::PipelinePlan plan);

  /// Puts what `build` makes of a node in that node's place, wherever it already stands.
  void wrap(NodeId node, const std::function<NodeId(NodeId)>& build);

  /// The node that was made under this id, even if it has been wrapped since.
  NodeId original(NodeId node) const;

  program::Node& operator[](NodeId node) { return recipe_.code.nodes[original(node)]; }

private:
  static constexpr std::uint32_t no_datum = UINT32_MAX;

  Recipe& recipe_;
  const Extent& extent_;
  /// For each wrapped node, where its content went.
  std::vector<NodeId> moved_;
};

} // namespace leat::check
