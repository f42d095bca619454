#include "check/body/body.hpp"

#include "check/mismatch.hpp"
#include "check/wording.hpp"
#include "types/unify.hpp"
#include "types/widen.hpp"

#include <fmt/core.h>

namespace leat::check {

Body::Body(const BodyQuery& body_query, types::Store& scratch)
    : query(body_query), tree(body_query.tree), store(scratch), code(recipe, body_query.extent),
      local_at(body_query.extent.size()) {
  store.clear();
  mode_none = store.make(Form::mode_none);
  mode_bytes = store.make(Form::mode_bytes);
  modes = quiet();
  recipe.code.binding_count = static_cast<std::uint32_t>(query.imports.size());
  // A body has about as many nodes of code as of syntax; growing to that would be most of its
  // allocations.
  const std::size_t nodes = query.extent.size();
  recipe.code.nodes.items.reserve(nodes);
  recipe.code.operand_ids.reserve(nodes);
  recipe.code.constants.items.reserve(nodes / 3);
  recipe.node_anchors.reserve(nodes);
  recipe.binding_anchors.reserve(query.imports.size() + (nodes / 6));
  recipe.binding_anchors.resize(query.imports.size());
  locals.reserve(nodes / 8);
  open_nodes.reserve(nodes / 3);
  foreign_origins.reserve(query.imports.size() * 16);
}

std::string Body::quoted(SyntaxId node) const {
  return check::quoted(tree, node);
}

std::string Body::spelling(SyntaxId node) const {
  return check::spelling(tree, node);
}

Type Body::fresh(types::Kind kind, SyntaxId at) {
  return store.variable(level, kind, origin(at));
}

Type Body::type(Form form, SyntaxId at, std::initializer_list<Type> parts) {
  return store.make(form, parts, origin(at));
}

Type Body::demand(Form form, SyntaxId at, std::initializer_list<Type> parts) {
  const Type demanded = type(form, at, parts);
  store.change(demanded).imposed = true;
  return demanded;
}

Type Body::record_of(std::span<const types::RowField> fields, Type tail, SyntaxId at) {
  return type(Form::record, at, {store.extend(fields, tail)});
}

Type Body::map_of(Type element, SyntaxId at) {
  return demand(Form::record, at, {store.make(Form::map_tail, {element})});
}

Typed Body::unit(SyntaxId at) {
  return {code.unit(at), type(Form::unit, at)};
}

Typed Body::poison(SyntaxId at) {
  return {code.unit(at), fresh()};
}

types::Origin Body::origin(SyntaxId at) const {
  return at ? types::Origin(query.extent.anchor(at).index) : types::Origin{};
}

types::Origin Body::origin(const Provenance& foreign) {
  foreign_origins.push_back(foreign);
  return types::Origin(query.extent.size() + foreign_origins.size() - 1);
}

Provenance Body::provenance(types::Origin origin, bool imposed) const {
  if (origin && origin.index >= query.extent.size()) {
    return foreign_origins[origin.index - query.extent.size()];
  }
  return {.anchor = Anchor(origin.index), .imposed = imposed};
}

bool Body::overlaps(types::Origin source, SyntaxId at) const {
  if (source.index >= query.extent.size()) {
    return false;
  }
  const Span one = tree[query.extent.node(Anchor(source.index))].span;
  const Span other = tree[at].span;
  const bool is_on_one_line = !tree.file->text(other).contains('\n');
  return one.begin < other.end && other.begin < one.end &&
         (one.begin <= other.begin || is_on_one_line);
}

bool Body::expect(Type found, Type wanted, SyntaxId at, const Need& need) {
  const types::Origin use = origin(need.use ? need.use : at);
  auto unified = types::unify(store, found, wanted, use, types::Closing::refuse);
  if (!unified && unified.error().clash == types::Clash::exact_and_open) {
    unified =
        types::unify(store, types::widen(store, found, level), wanted, use, types::Closing::refuse);
    if (!unified) {
      unified = types::unify(store, found, wanted, use);
    }
  }
  if (unified) {
    return true;
  }
  std::string needer =
      need.word.empty() ? std::string(need.phrase) : fmt::format("`{}`", need.word);
  if (needer.empty()) {
    needer = quoted(need.by);
  }
  Explanation explanation = explain(store, unified.error(), {needer, quoted(at), found, wanted});
  Problem& problem =
      report(*explanation.code, at, std::move(explanation.message), std::move(explanation.label),
             need.hint.empty() ? std::move(explanation.hint) : std::string(need.hint));
  for (auto& [source, label] : explanation.sources) {
    if (!overlaps(source, at)) {
      add_label(problem, source, std::move(label));
    }
  }
  return false;
}

bool Body::expect(Type found, types::Kind kind, SyntaxId at, const Need& need) {
  return expect(found, fresh(kind, need.use ? need.use : at), at, need);
}

Type Body::join(Type found, Type earlier, SyntaxId at, const Need& need) {
  const auto unified =
      types::unify(store, found, earlier, origin(need.use ? need.use : at), types::Closing::refuse);
  if (unified) {
    return earlier;
  }
  if (unified.error().clash == types::Clash::exact_and_open) {
    earlier = types::widen(store, earlier, level);
  }
  expect(found, earlier, at, need);
  return earlier;
}

bool Body::fits(Type found, Type wanted, SyntaxId at) {
  return types::unify(store, found, wanted, origin(at)).has_value();
}

void Body::observe(SyntaxId node, Type type, bool door) {
  if (probe.node && probe.door == door && probe.node == query.extent.anchor(node)) {
    answer = type;
  }
}

Modes Body::both(Modes first, Modes second) {
  return {types::sequence_mode(store, first.input, second.input, level),
          types::sequence_mode(store, first.output, second.output, level)};
}

Problem& Body::report(const ErrorCode& error, SyntaxId at, std::string message, std::string label,
                      std::string hint) {
  problems.push_back({.code = &error, .message = std::move(message), .hint = std::move(hint)});
  add_label(problems.back(), at, std::move(label));
  return problems.back();
}

void Body::add_label(Problem& problem, SyntaxId at, std::string text) const {
  add_label(problem, origin(at), std::move(text));
}

void Body::add_label(Problem& problem, types::Origin at, std::string text) const {
  if (at) {
    problem.labels.push_back({provenance(at), std::move(text)});
  }
}

} // namespace leat::check
