#include "check/body/arms.hpp"

#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

namespace leat::check {
namespace {

using syntax::Kind;

/// Where an arm's value is written, for a message about it.
SyntaxId value_place(const Body& body, SyntaxId arm) {
  if (body.kind(arm) != Kind::block) {
    return arm;
  }
  const auto statements = body.children(body.child(arm, 1));
  return statements.empty() ? arm : statements.back();
}

Typed call_arm(Body& body, const Argument& arm, const std::optional<ArmInput>& input, Flow flow) {
  const Typed callee = infer_argument(body, arm, {});
  Call call{.at = arm.syntax, .head = arm.syntax};
  const Form form = body.store.form(callee.type);
  if (input && (form == Form::function || form == Form::variable)) {
    call.arguments.push_back(
        {arm.syntax, Typed{body.code.read(arm.syntax, input->binding), input->type}});
  }
  const Typed value = call_value(body, callee, std::move(call));
  if (ends_handle(flow)) {
    return end_handle(body, value, arm.syntax, flow);
  }
  return flow.usage == usage_dropped ? discard(body, value, arm.syntax) : value;
}

} // namespace

Computation infer_arm(Body& body, const Argument& arm, const std::optional<ArmInput>& input,
                      Flow flow) {
  const bool is_literal = !arm.value && body.kind(arm.syntax) == Kind::block;
  return body.measure(is_literal ? value_place(body, arm.syntax) : arm.syntax, [&] {
    if (!is_literal) {
      return call_arm(body, arm, input, flow);
    }
    std::vector<NodeId> statements;
    const auto parameters = body.children(body.child(arm.syntax, 0));
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      Typed given = body.poison(parameters[at]);
      if (at == 0 && input) {
        given = {body.code.read(parameters[at], input->binding), input->type};
      } else {
        body.report(errors::too_many_arguments, parameters[at],
                    fmt::format("this block is given {}", counted(input ? 1 : 0, "value")),
                    "nothing to bind",
                    input ? "take the value apart with a pattern: { |[a, b]| … }"
                          : "remove the parameter");
      }
      bind_pattern(body, parameters[at], given, parameters[at], statements);
    }
    const Typed value = infer_statement(body, body.child(arm.syntax, 1), flow);
    return Typed{body.code.sequence(arm.syntax, std::move(statements), value.node), value.type};
  });
}

} // namespace leat::check
