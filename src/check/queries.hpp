// Runs a generation's body queries, or takes their verdicts from the cache.
#pragma once

#include "check/checker.hpp"
#include "check/generation.hpp"
#include "check/recipe_cache.hpp"

#include <cstdint>
#include <vector>

namespace leat::check {

/// Gives every body its imports and its verdict. Returns how many queries ran.
std::uint32_t run_queries(const Request& request, const program::BuiltinCatalog& builtins,
                          RecipeCache& cache, Generation& generation,
                          std::vector<Diagnostic>& diagnostics);

/// Runs a checked body's query again, for an editor.
Recipe run_probe(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId body,
                 Probe probe);

} // namespace leat::check
