#include "check/recipe_cache.hpp"

namespace leat::check {
namespace {

constexpr std::uint64_t checks_remembered = 16;

} // namespace

std::shared_ptr<const Verdict>& RecipeCache::slot(const Digest& key) {
  Entry& entry = entries_[key];
  entry.last_used = checks_;
  return entry.verdict;
}

void RecipeCache::age() {
  if (++checks_ % checks_remembered == 0) {
    std::erase_if(entries_, [&](const auto& entry) {
      // A verdict that is carried from check to check is in use without being looked up.
      return entry.second.last_used + checks_remembered < checks_ &&
             entry.second.verdict.use_count() <= 1;
    });
  }
}

} // namespace leat::check
