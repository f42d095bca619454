// Patterns, lowered to reads of fields and elements.
#include "check/annotation.hpp"
#include "check/body/infer.hpp"
#include "check/declarations.hpp"

namespace leat::check {
namespace {

using syntax::Kind;

void bind_list(Body& body, SyntaxId pattern, Typed value, SyntaxId value_at,
               std::vector<NodeId>& statements) {
  const Type element = body.fresh();
  const Type list = body.demand(Form::list, pattern, {element});
  body.expect(value.type, list, value_at, {.phrase = "the pattern"});

  auto items = body.children(pattern);
  const bool has_rest = !items.empty() && body.kind(items.back()) == Kind::rest_pattern;
  const auto count = static_cast<std::uint32_t>(items.size() - (has_rest ? 1 : 0));
  const NodeId sized = body.code.add(has_rest ? Op::expect_at_least : Op::expect_length, pattern,
                                     {value.node}, count);
  const BindingId whole = body.code.hold(value_at, sized, statements);
  for (std::uint32_t at = 0; at < count; ++at) {
    const NodeId item = body.code.add(
        Op::element, items[at],
        {body.code.read(pattern, whole), body.code.constant(items[at], std::int64_t{at})});
    bind_pattern(body, items[at], {item, element}, items[at], statements);
  }
  if (has_rest) {
    const NodeId rest =
        body.code.add(Op::drop_first, items.back(), {body.code.read(pattern, whole)}, count);
    bind_pattern(body, body.child(items.back(), 0), {rest, list}, items.back(), statements);
  }
}

void bind_record(Body& body, SyntaxId pattern, Typed value, SyntaxId value_at,
                 std::vector<NodeId>& statements) {
  const BindingId whole = body.code.hold(value_at, value.node, statements);
  for (const SyntaxId entry : body.children(pattern)) {
    if (body.kind(entry) == Kind::entry) {
      const Typed record{body.code.read(entry, whole), value.type};
      const Typed field = read_field(body, record, value_at, body.child(entry, 0), entry);
      bind_pattern(body, body.child(entry, 1), field, entry, statements);
    }
  }
}

/// Holds the type to the pattern's annotation, and gives the pattern under it.
SyntaxId under_annotation(Body& body, SyntaxId pattern, Type type, SyntaxId value_at) {
  if (body.kind(pattern) != Kind::typed_pattern) {
    return pattern;
  }
  body.expect(type, infer_annotation(body, body.child(pattern, 1)), value_at,
              {.phrase = "the annotation"});
  return body.child(pattern, 0);
}

} // namespace

void bind_pattern(Body& body, SyntaxId pattern, Typed value, SyntaxId value_at,
                  std::vector<NodeId>& statements) {
  pattern = under_annotation(body, pattern, value.type, value_at);
  switch (body.kind(pattern)) {
  case Kind::name_pattern:
    statements.push_back(body.code.bind(pattern, bind_name(body, pattern, value.type), value.node));
    break;
  case Kind::list_pattern:
    bind_list(body, pattern, value, value_at, statements);
    break;
  case Kind::record_pattern:
    bind_record(body, pattern, value, value_at, statements);
    break;
  default:
    statements.push_back(value.node);
  }
}

BindingId bind_parameter(Body& body, SyntaxId pattern, Type type, std::vector<NodeId>& statements) {
  if (body.kind(pattern) == Kind::typed_pattern) {
    pattern = under_annotation(body, pattern, type, body.child(pattern, 0));
  }
  if (body.kind(pattern) == Kind::name_pattern) {
    return bind_name(body, pattern, type);
  }
  const BindingId argument = body.code.binding(pattern);
  if (body.kind(pattern) != Kind::wildcard_pattern) {
    bind_pattern(body, pattern, {body.code.read(pattern, argument), type}, pattern, statements);
  }
  return argument;
}

BindingId bind_name(Body& body, SyntaxId name, Type type) {
  body.locals.push_back({.binding = body.code.binding(name), .type = type});
  body.local_at[body.query.extent.anchor(name).index] =
      static_cast<std::uint32_t>(body.locals.size());
  body.observe(name, type);
  return body.locals.back().binding;
}

Local& local_named(Body& body, SyntaxId name) {
  return body.locals.at(body.local_at[body.query.extent.anchor(name).index] - 1);
}

Type infer_annotation(Body& body, SyntaxId node) {
  const Declarations& declarations = body.query.declarations;
  AnnotationScope scope{.tree = body.tree,
                        .store = body.store,
                        .level = body.level,
                        .find =
                            [&](std::string_view name) {
                              return declared_type(declarations, name, body.store, body.level);
                            },
                        .names = [&] { return declared_names(declarations); },
                        .origin = [&](SyntaxId part) { return body.origin(part); }};
  const Type type = read_annotation(scope, node);
  for (AnnotationError& error : scope.errors) {
    body.report(*error.code, error.node, std::move(error.message), "", std::move(error.hint)).fix =
        std::move(error.fix);
  }
  return type;
}

} // namespace leat::check
