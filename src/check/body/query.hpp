// The body query: checks one top-level statement, or one group of blocks, by itself.
#pragma once

#include "check/environment.hpp"
#include "check/extent.hpp"
#include "check/names.hpp"
#include "check/recipe.hpp"
#include "program/builtin_signature.hpp"
#include "syntax/tree.hpp"
#include "types/frozen_fields.hpp"
#include "types/store.hpp"

#include <cstdint>
#include <vector>

namespace leat::check {

enum class BodyRole : std::uint8_t {
  statement,
  /// The last statement of a script or a module.
  last,
  /// The unit's last statement, whose value the host shows.
  shown,
  group,
};

/// All that a query may see. Its verdict depends on nothing but the statements' text, `meanings`,
/// the imported schemes, the declarations and the role.
struct BodyQuery {
  const syntax::Tree& tree;
  const Names& names;
  const Declarations& declarations;
  const program::BuiltinCatalog& builtins;
  const Extent& extent;
  /// By anchor. A `binding`'s index is an anchor too.
  const std::vector<Meaning>& meanings;
  const std::vector<const types::Scheme*>& imports;
  types::FrozenFields& frozen_fields;
  BodyRole role = BodyRole::statement;
};

/// The store is scratch space: it is emptied first, and nothing in the verdict refers to it.
Verdict check_body(const BodyQuery& query, types::Store& store);

/// What an editor wants to know of one node.
struct Probe {
  Anchor node;
  /// Whether it wants the shape that the door there admits, rather than the node's type.
  bool door = false;
};

/// A recipe, even of a body that is rejected, whose `value` is the answer if there is one. It is
/// evidence for an editor, and must never run.
Recipe probe_body(const BodyQuery& query, types::Store& store, Probe probe);

} // namespace leat::check
