// Paths that may lead nowhere: `$r[a] ?? default` and `$r[a]?`.
#include "base/text.hpp"
#include "check/body/paths.hpp"
#include "check/error_codes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::check {
namespace {

using syntax::Kind;

NodeId emit_lookup(Body& body, SyntaxId at, const Path& path, BindingId found_binding, NodeId found,
                   NodeId otherwise) {
  const NodeId lookup =
      body.code.add(Op::lookup, at, {path.place.node, found, otherwise}, found_binding.index);
  body.code[lookup].steps = path.steps;
  return lookup;
}

/// Whether the default is `0 + …`, or a literal compared with something, outside parentheses. The
/// operator was meant for the whole `??`.
bool swallows_operator(const Body& body, SyntaxId path, SyntaxId otherwise) {
  constexpr std::array comparisons{"==", "!=", "<", "<=", ">", ">="};
  if (body.kind(otherwise) != Kind::binary) {
    return false;
  }
  const SyntaxId first = body.child(otherwise, 0);
  const Kind kind = body.kind(first);
  const bool is_literal = kind == Kind::text || kind == Kind::integer || kind == Kind::floating ||
                          kind == Kind::boolean;
  const bool adds_to_zero =
      body.text(otherwise) == "+" && (body.text(first) == "0" || body.text(first) == "0.0");
  const bool compares = std::ranges::find(comparisons, body.text(otherwise)) != comparisons.end();
  const Span between{body.tree[path].span.end, body.tree[first].span.begin};
  return is_literal && (adds_to_zero || compares) && !body.tree.file->text(between).contains('(');
}

/// What stands alone inside any `$[…]` and `!{…}`.
SyntaxId without_brackets(const Body& body, SyntaxId node) {
  while (true) {
    const Kind kind = body.kind(node);
    if (kind == Kind::expression || (kind == Kind::statements && body.children(node).size() == 1)) {
      node = body.child(node, 0);
    } else if (kind == Kind::force && body.kind(body.child(node, 0)) == Kind::block &&
               body.children(body.child(body.child(node, 0), 0)).empty()) {
      node = body.child(body.child(node, 0), 1);
    } else {
      return node;
    }
  }
}

} // namespace

Typed infer_optional(Body& body, SyntaxId node) {
  const Path path = infer_path(body, body.child(node, 0), Access::optional);
  Emitter& code = body.code;
  const BindingId found = code.binding(node);
  const NodeId some =
      code.add(Op::variant, node, {code.read(node, found)}, code.store(std::string("some")).index);
  const NodeId none =
      code.add(Op::variant, node, {code.unit(node)}, code.store(std::string("none")).index);
  const Type present = body.type(Form::present, node);
  const std::array tags{
      types::RowField{"some", present, path.place.type, body.origin(node)},
      types::RowField{"none", present, body.type(Form::unit, node), body.origin(node)}};
  return {emit_lookup(body, node, path, found, some, none),
          body.type(Form::variant, node,
                    {body.store.extend(tags, body.store.make(Form::closed_tail))})};
}

Typed infer_defaulted(Body& body, SyntaxId node) {
  const SyntaxId left = body.child(node, 0);
  const SyntaxId right = body.child(node, 1);
  if (swallows_operator(body, left, right)) {
    const std::string_view first = body.tree.file->text(body.tree[body.child(right, 0)].span);
    body.report(errors::loose_default, right,
                fmt::format("`??` takes all of {} as its default", body.quoted(right)),
                "is computed only if the place is absent",
                fmt::format("write ({} ?? {}) {} …", body.spelling(left), excerpt(first),
                            body.text(right)));
    return body.poison(node);
  }
  const Path path = infer_path(body, left, Access::optional);
  const Typed otherwise = infer_operand(body, right, path.place.type);
  if (path.steps == 0) {
    report_not_a_path(body, left, "??",
                      body.store.form(path.root) == Form::variant
                          ? "take the variant apart: case $v [`some: { |x| $x }, `none: { … }]"
                          : "put it after a path, as in $r[name] ?? 'none'; a single `?` gives a "
                            "fallback for a command that fails");
    return otherwise;
  }
  body.expect(fallback_type(body, otherwise.type, right), path.place.type, right,
              {.by = left, .use = node});
  const BindingId found = body.code.binding(left);
  return {emit_lookup(body, node, path, found, body.code.read(left, found), otherwise.node),
          path.place.type};
}

std::optional<Typed> infer_defaulted_number(Body& body, SyntaxId node, types::Kind kind) {
  node = without_brackets(body, node);
  if (body.kind(node) != Kind::defaulted || body.kind(body.child(node, 0)) != Kind::index ||
      !is_numeral(body, body.child(node, 1))) {
    return std::nullopt;
  }
  const SyntaxId left = body.child(node, 0);
  const Path path = infer_path(body, left, Access::optional);
  const Typed otherwise = infer_value(body, body.child(node, 1));
  body.expect(path.place.type, kind, left, {.word = "??", .use = node});
  const bool alike = body.store.form(path.place.type) == body.store.form(otherwise.type);
  const BindingId found = body.code.binding(left);
  return Typed{emit_lookup(body, node, path, found, body.code.read(left, found), otherwise.node),
               alike ? otherwise.type : body.fresh(kind)};
}

} // namespace leat::check
