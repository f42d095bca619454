// Values: literals, tags and blocks, and the dispatch to every other kind.
#include "base/native_stack.hpp"
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"

#include <charconv>

namespace leat::check {
namespace {

using syntax::Kind;

template <typename Number>
Typed infer_number(Body& body, SyntaxId node, Form form) {
  const std::string_view text = body.text(node);
  Number number{};
  std::from_chars(text.begin(), text.end(), number);
  return {body.code.constant(node, number), body.type(form, node)};
}

Typed infer_tag(Body& body, SyntaxId node) {
  const auto given = body.children(node);
  const Typed payload = given.empty() ? body.unit(node) : infer_value(body, given[0]);
  const types::RowField tag{body.text(node), body.type(Form::present, node), payload.type,
                            body.origin(node)};
  const program::ConstantId name = body.code.store(std::string(body.text(node)));
  return {body.code.add(Op::variant, node, {payload.node}, name.index),
          body.type(Form::variant, node, {body.store.extend({&tag, 1}, body.fresh())})};
}

Typed infer_selected(Body& body, SyntaxId node) {
  const SyntaxId base = body.child(node, 0);
  return infer_member(body, infer_value(body, base), base, body.child(node, 1), node, std::nullopt);
}

Typed infer_value_by_kind(Body& body, SyntaxId node, Type expected) {
  switch (body.kind(node)) {
  case Kind::text:
  case Kind::label:
    return {body.code.text(node, body.text(node)), body.type(Form::string, node)};
  case Kind::integer:
    return infer_number<std::int64_t>(body, node, Form::integer);
  case Kind::floating:
    return infer_number<double>(body, node, Form::floating);
  case Kind::boolean:
    return {body.code.constant(node, body.text(node) == "true"), body.type(Form::boolean, node)};
  case Kind::unit:
    return body.unit(node);
  case Kind::variable:
    return infer_name(body, node);
  case Kind::interpolation:
  case Kind::word:
    return infer_joined(body, node);
  case Kind::index:
    return infer_index(body, node);
  case Kind::optional:
    return infer_optional(body, node);
  case Kind::defaulted:
    return infer_defaulted(body, node);
  case Kind::force:
    return keep_value(body, body.measure(node, [&] { return infer_forced(body, node, {}); }));
  case Kind::list:
    return infer_list(body, node, expected);
  case Kind::record:
    return infer_record(body, node, expected);
  case Kind::map:
    return infer_map(body, node, expected);
  case Kind::tag:
    return infer_tag(body, node);
  case Kind::block:
    return infer_block(body, node, expected, usage_kept);
  case Kind::expression:
    return infer_operand(body, body.child(node, 0), expected);
  case Kind::binary:
    return infer_binary(body, node);
  case Kind::unary:
    return infer_unary(body, node);
  case Kind::member:
    return infer_selected(body, node);
  case Kind::error:
  case Kind::omitted:
  case Kind::home:
  case Kind::wildcard:
  case Kind::alternatives:
  case Kind::spread:
  case Kind::entry:
  case Kind::parameters:
    return body.poison(node);
  default:
    return keep_value(body, body.measure(node, [&] { return infer_statement(body, node, {}); }));
  }
}

std::string_view force_hint(Form form) {
  switch (form) {
  case Form::function:
    return "give it its arguments: !{f $x}";
  case Form::boolean:
    return "`!` runs a block; `not` gives the other Bool";
  default:
    return "`!` runs a block; read any other value with `$` alone";
  }
}

} // namespace

bool is_value(Kind kind) {
  return kind >= Kind::text && kind <= Kind::member;
}

Typed infer_value(Body& body, SyntaxId node, Type expected) {
  return with_stack_room([&] { return infer_value_by_kind(body, node, expected); });
}

Typed infer_block(Body& body, SyntaxId node, Type expected, UsageId usage) {
  std::vector<Type> parameter_types;
  std::vector<BindingId> parameters;
  std::vector<NodeId> statements;
  for (const SyntaxId pattern : body.children(body.child(node, 0))) {
    const bool is_guided = expected && body.store.form(expected) == Form::function;
    parameter_types.push_back(is_guided ? body.store.part(expected, 0) : body.fresh());
    parameters.push_back(bind_parameter(body, pattern, parameter_types.back(), statements));
    expected = is_guided ? body.store.inner(expected) : Type{};
  }
  Computation run = body.measure(
      node, [&] { return infer_statement(body, body.child(node, 1), {.usage = usage}); });
  if (body.among_siblings) {
    // Only one of them runs at a time, as with branches that may disagree.
    run.modes = {types::either_mode(body.store, body.level),
                 types::either_mode(body.store, body.level)};
  }
  const NodeId code = body.code.sequence(node, std::move(statements), run.value.node);
  return {body.code.closure(node, std::move(parameters), code),
          block_type(body.store, parameter_types, run.modes, run.value.type, body.origin(node))};
}

Typed infer_forced(Body& body, SyntaxId force, Flow flow) {
  const SyntaxId block = body.child(force, 0);
  if (body.kind(block) == Kind::block && body.children(body.child(block, 0)).empty()) {
    return infer_statement(body, body.child(block, 1), flow);
  }
  const Typed value = infer_value(body, block);
  const Modes modes = body.fresh_modes();
  const Type result = body.fresh();
  body.expect(value.type, body.demand(Form::thunk, force, {modes.input, modes.output, result}),
              block, {.word = "!", .hint = force_hint(body.store.form(value.type))});
  body.note(modes);
  return {body.code.add(Op::apply, force, {value.node, body.code.unit(force)}), result};
}

} // namespace leat::check
