// What a body's names mean to the body itself, which knows nothing of the file around it.
#pragma once

#include "check/generation.hpp"

#include <vector>

namespace leat::check {

struct Linkage {
  /// By anchor.
  std::vector<Meaning> meanings;
  std::vector<Import> imports;
  /// Of the imports, as far as their bodies are checked.
  std::vector<const types::Scheme*> schemes;
  /// Kept from body to body.
  types::FrozenFields frozen_fields;
};

/// Lists the bindings of earlier units that the unit uses. It must come before any `link`.
void gather_inputs(const Environment& environment, Generation& generation);

/// Fills in a linkage, whose storage can serve body after body.
void link(const Generation& generation, BodyId id, Linkage& linkage);

BodyQuery query_of(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId id,
                   Linkage& linkage);

} // namespace leat::check
