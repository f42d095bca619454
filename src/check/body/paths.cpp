#include "check/body/paths.hpp"

#include "base/native_stack.hpp"
#include "base/text.hpp"
#include "check/error_codes.hpp"
#include "check/mismatch.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

namespace leat::check {
namespace {

using syntax::Kind;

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

} // namespace

bool names_field(const Body& body, SyntaxId key) {
  return body.kind(key) == Kind::label || body.kind(key) == Kind::text;
}

Path infer_path(Body& body, SyntaxId node, Access access, std::string_view needed_field) {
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

} // namespace leat::check
