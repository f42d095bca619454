#include "check/body/spreads.hpp"

#include <algorithm>
#include <ranges>

namespace leat::check {
namespace {

using types::RowField;

constexpr Need spread_need{.word = "..."};

/// The fields of a record of which exactly these are known to be there.
std::optional<std::vector<RowField>> exact_fields(Body& body, Type type) {
  if (body.store.form(type) != Form::record) {
    return std::nullopt;
  }
  types::Row row = body.store.row(type);
  const auto has_presence = [&](Form form) {
    return [&body, form](const RowField& field) { return body.store.form(field.presence) == form; };
  };
  if (body.store.form(row.tail) != Form::closed_tail ||
      std::ranges::any_of(row.fields, has_presence(Form::variable))) {
    return std::nullopt;
  }
  std::erase_if(row.fields, has_presence(Form::absent));
  return std::move(row.fields);
}

/// Known defaults under a record that may have any of their fields, and more.
Type over_defaults(Body& body, std::span<const RowField> defaults, const Spread& over,
                   SyntaxId at) {
  std::vector<RowField> overrides(defaults.begin(), defaults.end());
  for (RowField& field : overrides) {
    field.presence = body.fresh();
  }
  const Type rest = body.fresh();
  body.expect(over.type, body.record_of(overrides, rest, at), over.value,
              {.phrase = "the record that it is spread over"});
  return body.record_of(defaults, rest, at);
}

/// Makes a record exact again if only a fallback left it open. Two open records cannot be spread
/// together unless they have the same fields.
void close_fallback(Body& body, Type type, SyntaxId at) {
  if (body.store.form(type) != Form::record) {
    return;
  }
  types::Row row = body.store.row(type);
  if (body.store[row.tail].kind.never_required) {
    std::erase_if(row.fields, [&](const RowField& field) {
      return body.store.form(field.presence) != Form::present;
    });
    body.fits(body.record_of(row.fields, body.store.make(Form::closed_tail), at), type, at);
  }
}

/// The type of one record spread over another, if it can be told yet.
Type merged(Body& body, const Spread& base, const Spread& over, SyntaxId at, bool forced) {
  const bool is_decoded = body.store.form(over.type) == Form::record &&
                          body.store.is_weak(body.store.row(over.type).tail);
  if (!is_decoded || (forced && !exact_fields(body, base.type))) {
    close_fallback(body, over.type, at);
  }
  if (const auto fields = exact_fields(body, over.type)) {
    return with_fields(body, base.type, base.value, *fields, at);
  }
  const Type element = body.store.map_element(over.type);
  if (forced || element) {
    close_fallback(body, base.type, at);
  }
  const auto defaults = exact_fields(body, base.type);
  if (defaults && element) {
    for (const RowField& field : *defaults) {
      body.expect(field.type, element, at, {.phrase = "the map that may replace its fields"});
    }
    return over.type;
  }
  if (!element) {
    if (!forced && !(defaults && body.store.is_weak(over.type))) {
      return {};
    }
    body.code[over.node].datum = 1;
    if (defaults) {
      return over_defaults(body, *defaults, over, at);
    }
  }
  body.expect(over.type, body.record_of({}, body.fresh(), at), over.value, spread_need);
  return body.join(over.type, base.type, over.value,
                   {.phrase = "the record that it is spread over"});
}

bool settle_spreads(Body& body, const std::vector<Spread>& spreads, Typed literal, SyntaxId at,
                    bool forced) {
  const auto any_is = [&](Form form) {
    const auto has_form = [&](const Spread& one) { return body.store.form(one.type) == form; };
    return std::ranges::any_of(spreads, has_form) || body.store.form(literal.type) == form;
  };
  if (!any_is(Form::list) && any_is(Form::record)) {
    body.code[literal.node].op = Op::object;
    Spread whole = spreads.front();
    body.expect(whole.type, body.record_of({}, body.fresh(), at), whole.value, spread_need);
    for (const Spread& over : spreads | std::views::drop(1)) {
      whole.type = merge(body, whole, over, at);
    }
    body.expect(whole.type, literal.type, at, {.phrase = "its use"});
    return true;
  }
  if (!any_is(Form::list) && !forced) {
    return false;
  }
  Type list = body.demand(Form::list, at, {body.fresh()});
  for (const Spread& spread : spreads) {
    list = body.join(spread.type, list, spread.value, element_need);
  }
  body.expect(list, literal.type, at, {.phrase = "its use"});
  return true;
}

} // namespace

Spread infer_spread(Body& body, SyntaxId spread, Type expected) {
  const SyntaxId inner = body.child(spread, 0);
  const Typed value = infer_value(body, inner, expected);
  return {body.code.add(Op::spread, spread, {value.node}), value.type, inner};
}

Type merge(Body& body, const Spread& base, const Spread& over, SyntaxId at) {
  const Type result = body.fresh();
  body.choices.add({.held = {base.type, over.type, result},
                    .settle = [&body, base, over, at, result](bool forced) {
                      const Type type = merged(body, base, over, at, forced);
                      if (type) {
                        body.expect(type, result, at, {.phrase = "its use"});
                      }
                      return static_cast<bool>(type);
                    }});
  return result;
}

Typed infer_only_spreads(Body& body, SyntaxId node, Type expected) {
  std::vector<Spread> spreads;
  std::vector<NodeId> operands;
  std::vector<Type> held{body.fresh()};
  for (const SyntaxId item : body.children(node)) {
    spreads.push_back(infer_spread(body, item, expected));
    operands.push_back(spreads.back().node);
    held.push_back(spreads.back().type);
  }
  const Typed literal{body.code.add(Op::list, node, operands), held.front()};
  body.choices.add(
      {.held = std::move(held), .settle = [&body, spreads, literal, node](bool forced) {
         return settle_spreads(body, spreads, literal, node, forced);
       }});
  return literal;
}

Type with_fields(Body& body, Type base, SyntaxId base_at, std::span<const RowField> fields,
                 SyntaxId at) {
  const Type element = body.store.map_element(base);
  const auto is_element = [&](const RowField& field) {
    return body.store.same(field.type, element);
  };
  if (element && std::ranges::all_of(fields, is_element)) {
    return base;
  }
  std::vector<RowField> replaced;
  replaced.reserve(fields.size());
  for (const RowField& field : fields) {
    replaced.push_back({field.label, body.fresh(), body.fresh(), field.origin});
  }
  const Type rest = body.fresh();
  body.expect(base, body.record_of(replaced, rest, at), base_at,
              {.phrase = "a spread beside fields"});
  return body.record_of(fields, rest, at);
}

} // namespace leat::check
