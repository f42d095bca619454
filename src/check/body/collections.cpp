// Literals of lists, records and maps.
#include "check/body/spreads.hpp"

#include <algorithm>
#include <unordered_set>

namespace leat::check {
namespace {

using syntax::Kind;
using types::RowField;

constexpr Need map_value_need{.phrase = "this map",
                              .hint = "a map's values have one type, and a record's need not; "
                                      "write its keys bare or in single quotes: [name: …]"};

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
      whole_ = {{}, body_.record_of(run_, body_.store.make(Form::closed_tail), node_), node_};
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

Type innermost_element(Body& body, Type type) {
  // A list may be its own element.
  constexpr int most_lists = 8;
  for (int depth = 0; body.store.form(type) == Form::list && depth < most_lists; ++depth) {
    type = body.store.inner(type);
  }
  return type;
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
      const Type list = body.demand(Form::list, item, {element});
      element = body.store.inner(body.join(spread.type, list, spread.value, element_need));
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
      const Type joined = body.join(spread.type, map, spread.value, {.phrase = "this map"});
      element = body.store.inner(body.store.row(joined).tail);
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
