// Copying types: out of a store into a scheme, back in, and within a store.
#pragma once

#include "types/number_map.hpp"
#include "types/scheme.hpp"
#include "types/store.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace leat::types {

/// Writes types out as one graph, in which what they share stays shared.
class Freezer {
public:
  explicit Freezer(Store& store) : store_(store) {}

  /// The type's node.
  std::uint32_t add(Type type);

  /// Whether an added type reaches this variable or structure.
  bool reaches(Type type) { return numbers_.contains(store_.find(type).index); }

  /// The cell that each node came from.
  const std::vector<Type>& sources() const { return sources_; }

  void add(BoundResult bound) { scheme_.bound_results.push_back(bound); }

  /// Gives the graph away.
  Scheme finish();

private:
  std::uint32_t number(Type type);

  Store& store_;
  Scheme scheme_;
  std::vector<Type> sources_;
  NumberMap numbers_;
};

Scheme freeze(Store& store, Type type);

/// Reads nodes of a scheme into a store, each at most once. The scheme must outlive the store's use
/// of its labels.
class Thawer {
public:
  /// May adjust a node's new cell, or give an existing type to stand for the node.
  using Hook = std::function<Type(std::uint32_t node, Cell& cell)>;

  Thawer(Store& store, const Scheme& scheme, Level level, Hook hook = {})
      : store_(store), scheme_(scheme), level_(level), hook_(std::move(hook)) {}

  Type take(std::uint32_t node = 0);

  bool reached(std::uint32_t node) const { return types_.contains(node); }

private:
  Type reserve(std::uint32_t node);

  Store& store_;
  const Scheme& scheme_;
  Level level_;
  Hook hook_;
  NumberMap types_;
  std::vector<std::uint32_t> unfilled_;
};

/// Copies types, with a fresh variable of `level` for each that is deeper than `generalised_at`.
class Instantiator {
public:
  Instantiator(Store& store, Level generalised_at, Level level)
      : store_(store), generalised_at_(generalised_at), level_(level) {}

  Type copy(Type type);

  /// Whether the type needs no copy, or has one already.
  bool reached(Type type) {
    return store_[type].level <= generalised_at_ || copies_.contains(store_.find(type).index);
  }

private:
  Type reserve(Type type);

  Store& store_;
  Level generalised_at_;
  Level level_;
  NumberMap copies_;
  std::vector<Type> unfilled_;
};

} // namespace leat::types
