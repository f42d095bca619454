// Verdicts by the digest of all that their queries saw.
#pragma once

#include "check/digest.hpp"
#include "check/recipe.hpp"

#include <cstdint>
#include <memory>
#include <unordered_map>

namespace leat::check {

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

} // namespace leat::check
