// `updated`, which replaces the place at the end of a path.
#include "check/body/paths.hpp"
#include "check/body/spreads.hpp"

#include <ranges>

namespace leat::check {
namespace {

using syntax::Kind;

/// Whether a record with fields set, `[...$r, a: 1]`, goes to a place that only fields lead to.
bool reshapes_place(const Body& body, SyntaxId place, const Argument& value) {
  if (value.value || body.kind(value.syntax) != Kind::record ||
      body.kind(body.child(value.syntax, 0)) != Kind::spread) {
    return false;
  }
  while (body.kind(place) == Kind::index && names_field(body, body.child(place, 1))) {
    place = body.child(place, 0);
  }
  return body.kind(place) != Kind::index;
}

/// The root's type once the place has another, as nested spreads would give it.
Type reshaped_root(Body& body, const Path& path, SyntaxId place, Type type) {
  for (const Type container : std::views::reverse(path.containers)) {
    const SyntaxId key = body.child(place, 1);
    const types::RowField field{body.text(key), body.type(Form::present, key), type,
                                body.origin(key)};
    type = with_fields(body, container, body.child(place, 0), {&field, 1}, place);
    place = body.child(place, 0);
  }
  return type;
}

} // namespace

Typed infer_update(Body& body, const Call& call) {
  const Argument& target = call.arguments[0];
  if (target.value || body.kind(target.syntax) != Kind::index) {
    report_not_a_path(body, target.syntax, "updated",
                      "name the place first: updated $d[spec][port] 8080");
    return body.poison(call.at);
  }
  const Path path = infer_path(body, target.syntax, Access::update);
  const Typed value = infer_argument(body, call.arguments[1], path.place.type);
  const NodeId update = body.code.add(Op::update, call.at, {path.place.node, value.node});
  body.code[update].steps = path.steps;
  if (reshapes_place(body, target.syntax, call.arguments[1])) {
    return {update, reshaped_root(body, path, target.syntax, value.type)};
  }
  body.expect(value.type, path.place.type, call.arguments[1].syntax, {.by = target.syntax});
  return {update, path.root};
}

} // namespace leat::check
