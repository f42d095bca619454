#include "types/graph.hpp"

namespace leat::types {
namespace {

constexpr std::size_t most_scheme_nodes = 200'000;

} // namespace

// Leaves are never shared, so that equal types freeze alike however they were inferred.
std::uint32_t Freezer::number(Type type) {
  type = store_.find(type);
  const Cell& cell = store_[type];
  const auto next = static_cast<std::uint32_t>(sources_.size());
  const bool is_variable = cell.form == Form::variable;
  if (is_variable || part_count(cell.form) > 0) {
    if (const auto known = numbers_.find(type.index)) {
      return *known;
    }
    numbers_.add(type.index, next);
  }
  if (next >= most_scheme_nodes) {
    throw TooLarge();
  }
  sources_.push_back(type);
  scheme_.nodes.push_back({.form = cell.form,
                           .kind = is_variable ? cell.kind : any_kind,
                           .weak = is_variable && cell.level == weak_level,
                           .label = std::string(cell.label)});
  return next;
}

std::uint32_t Freezer::add(Type type) {
  constexpr std::size_t usual_size = 32;
  sources_.reserve(usual_size);
  scheme_.nodes.reserve(usual_size);
  std::size_t unfilled = sources_.size();
  const std::uint32_t root = number(type);
  for (; unfilled < sources_.size(); ++unfilled) {
    const Cell cell = store_[sources_[unfilled]];
    Parts parts;
    for (const Type part : std::span(cell.parts).first(part_count(cell.form))) {
      parts.push_back(number(part));
    }
    scheme_.nodes[unfilled].parts = parts;
  }
  return root;
}

Scheme Freezer::finish() {
  scheme_.nodes.shrink_to_fit();
  return std::move(scheme_);
}

Scheme freeze(Store& store, Type type) {
  Freezer freezer(store);
  freezer.add(type);
  return freezer.finish();
}

Type Thawer::reserve(std::uint32_t node) {
  if (const auto known = types_.find(node)) {
    return Type(*known);
  }
  const SchemeNode& frozen = scheme_.nodes[node];
  const bool is_leaf = frozen.form != Form::variable && frozen.parts.empty();
  Cell cell{.form = frozen.form,
            .kind = frozen.kind,
            .level = frozen.weak || is_leaf ? weak_level : level_,
            .label = frozen.label};
  Type type = hook_ ? hook_(node, cell) : Type{};
  if (!type) {
    type = store_.add(cell);
    if (!frozen.parts.empty()) {
      unfilled_.push_back(node);
    }
  }
  types_.add(node, type.index);
  return type;
}

Type Thawer::take(std::uint32_t node) {
  const Type root = reserve(node);
  while (!unfilled_.empty()) {
    const std::uint32_t next = unfilled_.back();
    unfilled_.pop_back();
    const Type whole = reserve(next);
    const Parts& parts = scheme_.nodes[next].parts;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const Type part = reserve(parts[at]);
      store_.change(whole).parts.at(at) = part;
    }
  }
  return root;
}

Type Instantiator::reserve(Type type) {
  type = store_.find(type);
  Cell cell = store_[type];
  if (cell.level <= generalised_at_) {
    return type;
  }
  if (const auto known = copies_.find(type.index)) {
    return Type(*known);
  }
  cell.level = level_;
  const Type fresh = store_.add(cell);
  copies_.add(type.index, fresh.index);
  unfilled_.push_back(fresh);
  return fresh;
}

Type Instantiator::copy(Type type) {
  const Type root = reserve(type);
  while (!unfilled_.empty()) {
    const Type next = unfilled_.back();
    unfilled_.pop_back();
    const Cell original = store_[next];
    for (std::size_t at = 0; at < part_count(original.form); ++at) {
      const Type part = reserve(original.parts.at(at));
      store_.change(next).parts.at(at) = part;
    }
  }
  return root;
}

} // namespace leat::types
