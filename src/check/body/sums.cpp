// Gives each `sum` the zero of its type, through any `let` that is polymorphic in that type.
#include "base/native_stack.hpp"
#include "check/body/infer.hpp"
#include "check/zeros.hpp"
#include "types/graph.hpp"

#include <algorithm>

namespace leat::check {
namespace {

/// The distinct variables that the scope would generalise in these types, and whose zeros it needs.
std::vector<Type> summed_variables(Body& body, ZeroScope scope, std::span<const Type> types) {
  std::vector<Type> variables;
  for (const Typed& zero : std::span(body.zeros).subspan(scope.first_zero)) {
    const Type type = body.store.find(zero.type);
    if (body.store.is_variable(type) && body.store[type].level > scope.outer_level) {
      variables.push_back(type);
    }
  }
  if (variables.empty()) {
    return variables;
  }
  types::Freezer shown(body.store);
  for (const Type type : types) {
    shown.add(type);
  }
  std::erase_if(variables, [&](Type variable) { return !shown.reaches(variable); });
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return variables;
}

/// Whether the code only gathers values that exist, so that it may run again at each use.
bool is_repeatable(const Body& body, NodeId node) {
  const program::Program& code = body.recipe.code;
  const auto operands = code.operands(node);
  switch (code.nodes[node].op) {
  case Op::apply:
    if (std::ranges::find(body.zeros, operands.back(), &Typed::node) == body.zeros.end()) {
      return false;
    }
    [[fallthrough]];
  case Op::constant:
  case Op::read:
  case Op::bind:
  case Op::bind_group:
  case Op::sequence:
  case Op::closure:
  case Op::list:
  case Op::object:
  case Op::entry:
  case Op::spread:
  case Op::variant:
  case Op::field:
    return std::ranges::all_of(operands, [&](NodeId operand) {
      return with_stack_room([&] { return is_repeatable(body, operand); });
    });
  default:
    return false;
  }
}

/// A function from the variables' zeros to the list of the names' values.
NodeId names_maker(Body& body, ZeroScope scope, std::span<const Type> variables,
                   std::span<Local> names, std::vector<NodeId> statements) {
  Emitter& code = body.code;
  std::vector<BindingId> parameters(variables.size());
  std::ranges::generate(parameters, [&] { return code.binding(scope.at); });
  for (const Typed& zero : std::span(body.zeros).subspan(scope.first_zero)) {
    const auto variable = std::ranges::find(variables, body.store.find(zero.type));
    if (variable != variables.end()) {
      const BindingId given = parameters[static_cast<std::size_t>(variable - variables.begin())];
      code.wrap(zero.node, [&](NodeId) { return code.read(scope.at, given); });
    }
  }
  std::vector<NodeId> values;
  for (const Local& name : names) {
    values.push_back(code.read(scope.at, name.binding));
  }
  const NodeId list = code.add(Op::list, scope.at, values);
  return code.closure(scope.at, std::move(parameters),
                      code.sequence(scope.at, std::move(statements), list));
}

/// Binds the name anew, to a function from the zeros to its place in what the maker gives.
NodeId bind_to_maker(Body& body, Local& name, std::size_t position, BindingId maker,
                     std::span<const Type> variables) {
  Emitter& code = body.code;
  const SyntaxId at = body.query.extent.node(body.recipe.binding_anchors[name.binding.index]);
  std::vector<BindingId> parameters;
  std::vector<NodeId> call{code.read(at, maker)};
  for (const Type variable : variables) {
    parameters.insert(parameters.begin(), code.binding(at));
    call.push_back(code.read(at, parameters.front()));
    name.type =
        body.store.make(Form::function, {variable, body.mode_none, body.mode_none, name.type}, {},
                        types::takes_zero);
  }
  const NodeId value = code.add(
      Op::element, at,
      {code.add(Op::apply, at, call), code.constant(at, static_cast<std::int64_t>(position))});
  name.binding = code.binding(at);
  return code.bind(at, name.binding, code.closure(at, std::move(parameters), value));
}

} // namespace

NodeId zero_of(Body& body, Type number, SyntaxId at) {
  const NodeId zero = body.code.constant(at, std::int64_t{0});
  body.zeros.push_back({zero, number});
  body.open_nodes.push_back({zero, number, Refinement::zero});
  return zero;
}

Typed with_zeros(Body& body, Typed value, SyntaxId at) {
  if (!takes_zeros(body.store, value.type)) {
    return value;
  }
  const ZeroPlan plan = plan_zeros(body.store, value.type);
  const auto zero = [&](Type number) { return zero_of(body, number, at); };
  return {pass_zeros(body.code, at, plan, value.node, zero), plan.type};
}

void hold_zeros(Body& body, ZeroScope scope, std::span<const Type> types) {
  for (const Type variable : summed_variables(body, scope, types)) {
    body.store.lower(variable, scope.outer_level);
  }
}

void generalise_zeros(Body& body, ZeroScope scope, std::span<Local> names,
                      std::vector<NodeId>& statements) {
  std::vector<Type> types;
  for (const Local& name : names) {
    types.push_back(name.type);
  }
  const std::vector<Type> variables = summed_variables(body, scope, types);
  if (variables.empty()) {
    return;
  }
  const auto first = statements.begin() + static_cast<std::ptrdiff_t>(scope.first_statement);
  std::vector<NodeId> own(first, statements.end());
  if (!std::ranges::all_of(own, [&](NodeId node) { return is_repeatable(body, node); })) {
    hold_zeros(body, scope, types);
    return;
  }
  statements.resize(scope.first_statement);
  Emitter& code = body.code;
  const BindingId maker =
      code.hold(scope.at, names_maker(body, scope, variables, names, std::move(own)), statements);

  // A key that a map lacks must fail here, and not at a use.
  std::vector<NodeId> trial(variables.size() + 1, code.read(scope.at, maker));
  std::generate(trial.begin() + 1, trial.end(),
                [&] { return code.constant(scope.at, std::int64_t{0}); });
  statements.push_back(code.add(Op::apply, scope.at, trial));

  for (std::size_t position = 0; position < names.size(); ++position) {
    statements.push_back(bind_to_maker(body, names[position], position, maker, variables));
  }
}

} // namespace leat::check
