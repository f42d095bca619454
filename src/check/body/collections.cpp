// Literals of lists, records and maps, with their spreads.
#include "check/body/infer.hpp"
#include "types/widen.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace leat::check {
namespace {

using syntax::Kind;
using types::RowField;

constexpr Need spread_need{.word = "..."};
constexpr Need element_need{
    .phrase = "this list",
    .hint = "a list's elements have one type: convert one (`float`, \"$n\"), or mix types in a "
            "record, [a: 1, b: 'x'], or under tags, [`n 1, `s 'x']"};
constexpr Need map_value_need{.phrase = "this map",
                              .hint = "a map's values have one type, and a record's need not; "
                                      "write its keys bare or in single quotes: [name: …]"};

struct Spread {
  NodeId node;
  Type type;
  SyntaxId value;
};

/// Sets `Body::among_siblings` while the elements of a literal are inferred.
class Siblings {
public:
  Siblings(Body& body, SyntaxId literal) : body_(body), outer_(body.among_siblings) {
    body.among_siblings = outer_ || body.children(literal).size() > 1;
  }

  Siblings(const Siblings&) = delete;
  Siblings& operator=(const Siblings&) = delete;

  ~Siblings() { body_.among_siblings = outer_; }

private:
  Body& body_;
  bool outer_;
};

Spread infer_spread(Body& body, SyntaxId spread, Type expected) {
  const SyntaxId inner = body.child(spread, 0);
  const Typed value = infer_value(body, inner, expected);
  return {body.code.add(Op::spread, spread, {value.node}), value.type, inner};
}

Type record_of(Body& body, std::span<const RowField> fields, Type tail, SyntaxId at) {
  return body.type(Form::record, at, {body.store.extend(fields, tail)});
}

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
  body.expect(over.type, record_of(body, overrides, rest, at), over.value,
              {.phrase = "the record that it is spread over"});
  return record_of(body, defaults, rest, at);
}

/// An exact record can be spread over any other, so one that a fallback left open is closed again,
/// unless a door is to fill it.
void close_fallback(Body& body, Type type, SyntaxId at) {
  if (body.store.form(type) != Form::record) {
    return;
  }
  const Type tail = body.store.row(type).tail;
  if (body.store[tail].kind.never_required && !body.store.is_weak(tail)) {
    body.fits(body.store.make(Form::closed_tail), tail, at);
  }
}

/// The type of one record spread over another, if it can be told yet.
Type merged(Body& body, const Spread& base, const Spread& over, SyntaxId at, bool forced) {
  close_fallback(body, over.type, at);
  if (const auto fields = exact_fields(body, over.type)) {
    return with_fields(body, base.type, base.value, *fields, at);
  }
  const auto defaults = exact_fields(body, base.type);
  const Type element = body.store.map_element(over.type);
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
  body.expect(over.type, record_of(body, {}, body.fresh(), at), over.value, spread_need);
  body.expect(over.type, base.type, over.value, {.phrase = "the record that it is spread over"});
  return base.type;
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

bool settle_spreads(Body& body, const std::vector<Spread>& spreads, Typed literal, SyntaxId at,
                    bool forced) {
  const auto any_is = [&](Form form) {
    const auto has_form = [&](const Spread& one) { return body.store.form(one.type) == form; };
    return std::ranges::any_of(spreads, has_form) || body.store.form(literal.type) == form;
  };
  if (!any_is(Form::list) && any_is(Form::record)) {
    body.code[literal.node].op = Op::object;
    Spread whole = spreads.front();
    body.expect(whole.type, record_of(body, {}, body.fresh(), at), whole.value, spread_need);
    for (const Spread& over : spreads | std::views::drop(1)) {
      whole.type = merge(body, whole, over, at);
    }
    body.expect(whole.type, literal.type, at, {.phrase = "its use"});
    return true;
  }
  if (!any_is(Form::list) && !forced) {
    return false;
  }
  const Type list = body.demand(Form::list, at, {body.fresh()});
  for (const Spread& spread : spreads) {
    body.expect(spread.type, list, spread.value, element_need);
  }
  body.expect(list, literal.type, at, {.phrase = "its use"});
  return true;
}

/// `[...$a, ...$b]` joins lists or merges records, as its types say.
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

bool expects(Body& body, Type expected, Form form) {
  return expected && body.store.form(expected) == form;
}

/// Builds the type of a record literal from runs of entries and the spreads between them.
class RecordInference {
public:
  RecordInference(Body& body, SyntaxId node, Type expected) : body_(body), node_(node) {
    if (expects(body, expected, Form::record)) {
      expected_ = body.store.row(expected);
    }
  }

  Typed infer() {
    for (const SyntaxId item : body_.children(node_)) {
      if (body_.kind(item) == Kind::spread) {
        add_spread(item);
      } else if (body_.kind(item) == Kind::entry) {
        add_entry(item);
      }
    }
    end_run(true);
    return {body_.code.add(Op::object, node_, operands_), whole_.type};
  }

private:
  void add_entry(SyntaxId entry) {
    const SyntaxId key = body_.child(entry, 0);
    const RowField* guide = expected_.find(body_.text(key));
    const Typed value =
        infer_value(body_, body_.child(entry, 1), guide == nullptr ? Type{} : guide->type);
    run_.push_back(
        {body_.text(key), body_.type(Form::present, key), value.type, body_.origin(key)});
    operands_.push_back(
        body_.code.add(Op::entry, entry, {body_.code.text(key, body_.text(key)), value.node}));
  }

  void add_spread(SyntaxId item) {
    end_run(false);
    const Spread spread = infer_spread(body_, item, {});
    operands_.push_back(spread.node);
    if (whole_.type) {
      whole_.type = merge(body_, whole_, spread, node_);
    } else {
      whole_ = spread;
    }
  }

  void end_run(bool is_last) {
    if (run_.empty() && (whole_.type || !is_last)) {
      return;
    }
    // Of two entries with one key the later wins.
    std::unordered_set<std::string_view> seen;
    std::ranges::reverse(run_);
    std::erase_if(run_, [&](const RowField& field) { return !seen.insert(field.label).second; });
    std::ranges::reverse(run_);
    if (whole_.type) {
      whole_.type = with_fields(body_, whole_.type, whole_.value, run_, node_);
    } else {
      whole_ = {{}, record_of(body_, run_, body_.store.make(Form::closed_tail), node_), node_};
    }
    run_.clear();
  }

  Body& body_;
  SyntaxId node_;
  types::Row expected_;
  std::vector<NodeId> operands_;
  std::vector<RowField> run_;
  Spread whole_;
};

} // namespace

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
  body.expect(base, record_of(body, replaced, rest, at), base_at,
              {.phrase = "a spread beside fields"});
  return record_of(body, fields, rest, at);
}

Type fallback_type(Body& body, Type type, SyntaxId at, bool stays_open) {
  const Form form = body.store.form(type);
  if (form == Form::variable) {
    // It may be a parameter, and then each argument is the fallback.
    body.fits(type, body.fresh({.never_required = true, .never_closed = stays_open}), at);
    return type;
  }
  if (body.kind(at) == Kind::map && body.children(at).empty() && body.store.map_element(type)) {
    return record_of(body, {}, body.fresh({.never_closed = true}), at);
  }
  // No decoder makes a variant.
  return form == Form::variant ? type : types::widen(body.store, type, body.level, stays_open);
}

Typed infer_list(Body& body, SyntaxId node, Type expected) {
  const auto items = body.children(node);
  if (items.empty() && expects(body, expected, Form::record)) {
    return infer_map(body, node, expected);
  }
  const auto is_spread = [&](SyntaxId item) { return body.kind(item) == Kind::spread; };
  if (!items.empty() && std::ranges::all_of(items, is_spread)) {
    return infer_only_spreads(body, node, expected);
  }
  const Siblings siblings(body, node);
  const Type guide = expects(body, expected, Form::list) ? body.store.inner(expected) : Type{};
  Type element;
  std::vector<NodeId> operands;
  for (const SyntaxId item : items) {
    if (is_spread(item)) {
      const Spread spread = infer_spread(body, item, expected);
      element = element ? element : body.fresh();
      body.expect(spread.type, body.demand(Form::list, item, {element}), spread.value,
                  element_need);
      operands.push_back(spread.node);
      continue;
    }
    const Typed value = infer_value(body, item, guide);
    element = element ? body.join(value.type, element, item, element_need) : value.type;
    operands.push_back(value.node);
  }
  return {body.code.add(Op::list, node, operands),
          body.type(Form::list, node, {element ? element : body.fresh()})};
}

Typed infer_record(Body& body, SyntaxId node, Type expected) {
  return RecordInference(body, node, expected).infer();
}

Typed infer_map(Body& body, SyntaxId node, Type expected) {
  if (body.children(node).empty() && expects(body, expected, Form::record) &&
      body.store.form(body.store.row(expected).tail) == Form::closed_tail) {
    return infer_record(body, node, expected);
  }
  const Siblings siblings(body, node);
  Type element = body.fresh();
  std::vector<NodeId> operands;
  for (const SyntaxId item : body.children(node)) {
    if (body.kind(item) == Kind::spread) {
      const Type map = body.map_of(element, node);
      const Spread spread = infer_spread(body, item, map);
      body.expect(spread.type, map, spread.value, {.phrase = "this map"});
      operands.push_back(spread.node);
    } else if (body.kind(item) == Kind::entry) {
      const NodeId key = infer_scalar_text(body, body.child(item, 0), {.phrase = "a map's key"});
      const Typed value = infer_value(body, body.child(item, 1));
      element = body.join(value.type, element, body.child(item, 1), map_value_need);
      operands.push_back(body.code.add(Op::entry, item, {key, value.node}));
    }
  }
  return {body.code.add(Op::object, node, operands), body.map_of(element, node)};
}

} // namespace leat::check
