// Runs a generation's body queries, or takes their verdicts from the cache.
#pragma once

#include "check/checker.hpp"
#include "check/generation.hpp"

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace leat::check {

/// Verdicts by the digest of all that their queries saw.
class RecipeCache {
public:
  /// The entry for a key; null if it has no verdict yet.
  std::shared_ptr<const Verdict>& slot(const Digest& key);

  /// Ends a check. What several checks in a row did not use is forgotten; keeping it for those few
  /// spares an editor the dependents of a body that was broken for a moment.
  void age();

private:
  struct Entry {
    std::shared_ptr<const Verdict> verdict;
    std::uint64_t last_used = 0;
  };

  std::unordered_map<Digest, Entry, DigestHash> entries_;
  std::uint64_t checks_ = 0;
};

/// Gives every body its imports and its verdict. Returns how many queries ran.
std::uint32_t run_queries(const Request& request, const program::BuiltinCatalog& builtins,
                          RecipeCache& cache, Generation& generation,
                          std::vector<Diagnostic>& diagnostics);

/// Runs a checked body's query again, for an editor.
Recipe run_probe(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId body,
                 Probe probe);

} // namespace leat::check
