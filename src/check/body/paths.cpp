// Paths into data: indexes, `??`, `?` and `updated`.
#include "base/native_stack.hpp"
#include "base/text.hpp"
#include "check/body/infer.hpp"
#include "check/error_codes.hpp"
#include "check/mismatch.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace leat::check {
namespace {

using syntax::Kind;

enum class Access : std::uint8_t { read, optional, update };

struct Path {
  Typed place;
  Type root;
  std::uint32_t steps = 0;
  /// For an update: what each step reads from.
  std::vector<Type> containers;
};

bool names_field(const Body& body, SyntaxId key) {
  return body.kind(key) == Kind::label || body.kind(key) == Kind::text;
}

void report_missing_field(Body& body, Type record, SyntaxId record_at, SyntaxId label) {
  const std::string_view name = body.text(label);
  const std::vector<std::string_view> fields = labels_of(body.store, record);
  const auto near = nearest_name(name, fields);
  std::string hint = "a field that may be absent is read with `??`";
  if (near) {
    hint = fmt::format("did you mean `{}`?", excerpt(*near));
  } else if (!fields.empty()) {
    hint = fmt::format("it has {}; {}", listed(fields), hint);
  }
  Problem& problem =
      body.report(errors::missing_field, label,
                  fmt::format("{} has no field `{}`", body.quoted(record_at), excerpt(name)),
                  "no such field", std::move(hint));
  if (near && body.spelling(label) == name && !near->contains(' ')) {
    problem.fix = *near;
  }
  body.add_label(problem, body.store[record].origin, "its fields are given here");
}

/// The field's type, if the record's own type already answers.
Type known_field(Body& body, Type record, SyntaxId record_at, SyntaxId label, bool optional) {
  if (body.store.form(record) != Form::record) {
    return {};
  }
  const types::RowField wanted{.label = body.text(label)};
  const types::Row row = body.store.row_among(record, {&wanted, 1});
  const types::RowField* field = row.find(wanted.label);
  const Form tail = body.store.form(row.tail);
  if (field == nullptr && tail == Form::map_tail) {
    return body.store.inner(row.tail);
  }
  const Form presence = field == nullptr ? Form::variable : body.store.form(field->presence);
  if (presence == Form::absent || (field == nullptr && tail == Form::closed_tail)) {
    if (!optional) {
      report_missing_field(body, record, record_at, label);
    }
    return body.fresh();
  }
  if (!optional && body.store[field == nullptr ? row.tail : field->presence].kind.never_required) {
    report_missing_field(body, record, record_at, label);
    return body.fresh();
  }
  return field != nullptr && (optional || presence == Form::present) ? field->type : Type{};
}

struct Indexing {
  SyntaxId at;
  Typed container;
  Typed key;
  Typed result;
};

void index_list(Body& body, const Indexing& index) {
  body.code[index.result.node].op = Op::element;
  const Type element = body.fresh();
  const bool is_text = body.store.form(index.container.type) == Form::string;
  if (body.expect(index.container.type, body.demand(Form::list, index.at, {element}),
                  body.child(index.at, 0),
                  {.phrase = "an index by number",
                   .hint = is_text ? "`slice FROM BELOW` takes a part of text" : ""})) {
    body.expect(
        index.key.type, body.demand(Form::integer, index.at), body.child(index.at, 1),
        {.phrase = "a list's index",
         .hint = body.kind(body.child(index.at, 1)) == Kind::word ? joined_number_hint : ""});
  }
  body.expect(element, index.result.type, index.at, {.phrase = "its use"});
}

void index_map(Body& body, const Indexing& index) {
  const SyntaxId key = body.child(index.at, 1);
  const Type element = body.fresh();
  body.expect(index.container.type, body.map_of(element, index.at), body.child(index.at, 0),
              {.phrase = "a computed key"});
  if (body.store.form(index.key.type) != Form::string) {
    body.expect(index.key.type, types::scalar_kind, key, {.phrase = "a map's key"});
    body.code.wrap(index.key.node,
                   [&](NodeId scalar) { return body.code.add(Op::concatenate, key, {scalar}); });
  }
  body.expect(element, index.result.type, index.at, {.phrase = "its use"});
}

bool is_map(Body& body, Type record) {
  return body.store.map_element(record) ||
         body.store[body.store.row(record).tail].kind.never_closed;
}

bool settle_index(Body& body, const Indexing& index, bool forced) {
  const Form container = body.store.form(index.container.type);
  const types::Cell key = body.store[index.key.type];
  const bool is_number = key.form == Form::integer ||
                         (key.form == Form::variable && !key.kind.admits(types::Head::string));
  const bool is_literal = body.kind(body.child(index.at, 1)) == Kind::integer;
  if (container == Form::variable && key.form != Form::string && !is_literal && !forced) {
    // A number may still be the key of a map that a later use reveals.
    return false;
  }
  const bool reads_map = container == Form::record
                             ? !is_literal || is_map(body, index.container.type)
                             : container != Form::list && !is_number;
  if (reads_map) {
    index_map(body, index);
  } else {
    index_list(body, index);
  }
  return true;
}

Typed read_computed(Body& body, Typed container, SyntaxId at) {
  const Typed key = infer_value(body, body.child(at, 1));
  const Typed result{body.code.add(Op::field, at, {container.node, key.node}), body.fresh()};
  const Indexing index{at, container, key, result};
  body.choices.add(
      {.held = {container.type, key.type, result.type},
       .settle = [&body, index](bool forced) { return settle_index(body, index, forced); }});
  return result;
}

Path infer_path(Body& body, SyntaxId node, Access access, std::string_view needed_field = {}) {
  const bool optional = access == Access::optional;
  const bool is_step =
      body.kind(node) == Kind::index || (optional && body.kind(node) == Kind::member);
  if (!is_step) {
    const Typed root = body.kind(node) == Kind::variable ? infer_name(body, node, needed_field)
                                                         : infer_value(body, node);
    return {root, root.type};
  }
  const SyntaxId base = body.child(node, 0);
  const SyntaxId key = body.child(node, 1);
  const bool is_named = names_field(body, key);
  const bool needs_one_field = is_named && access != Access::update;
  Path path = with_stack_room(
      [&] { return infer_path(body, base, access, needs_one_field ? body.text(key) : ""); });
  if (access == Access::update) {
    path.containers.push_back(path.place.type);
  }
  path.place = is_named ? read_field(body, path.place, base, key, node, optional)
                        : read_computed(body, path.place, node);
  ++path.steps;
  body.observe(node, path.place.type);
  return path;
}

void report_not_a_path(Body& body, SyntaxId node, std::string_view user, std::string hint) {
  body.report(
      errors::not_a_path, node,
      fmt::format("`{}` needs a path into data, and {} is not one", user, body.quoted(node)),
      "has no [key]", std::move(hint));
}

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

Typed read_field(Body& body, Typed base, SyntaxId base_at, SyntaxId label, SyntaxId at,
                 bool optional) {
  const std::string_view name = body.text(label);
  Type type = known_field(body, base.type, base_at, label, optional);
  if (!type) {
    type = body.fresh();
    const Type presence = optional ? body.fresh() : body.demand(Form::present, at);
    const types::RowField field{name, presence, type, body.origin(at)};
    const Type others = body.store.add({.unshared = true, .level = body.level});
    const Type record = body.demand(Form::record, at, {body.store.extend({&field, 1}, others)});
    std::string hint;
    if (body.store.form(base.type) == Form::list &&
        name.find_first_of(".:") != std::string_view::npos) {
      hint = "`drop N` and `take N` give a part of a list";
    } else if (body.store.form(base.type) == Form::list) {
      hint = fmt::format("index a list by a number or a variable, [0] or [${0}], or read the field "
                         "of each element: map {{ |x| $x[{0}] }}",
                         excerpt(name));
    } else if (body.store.form(base.type) == Form::string) {
      hint = "text has no fields: decode it first (from-json << $text), or end a name before a "
             "plain `[` with $(name)";
    }
    body.expect(base.type, record, base_at, {.phrase = "a field's read", .hint = hint});
  }
  return {body.code.add(Op::field, at, {base.node, body.code.text(label, name)}), type};
}

Typed infer_index(Body& body, SyntaxId node) {
  return infer_path(body, node, Access::read).place;
}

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
