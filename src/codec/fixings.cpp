#include "codec/fixings.hpp"

namespace leat::codec {

std::optional<Ordered> Fixings::find(std::uint64_t unit, std::uint32_t variable) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find({unit, variable});
  if (entry == entries_.end()) {
    return std::nullopt;
  }
  return entry->second;
}

std::vector<Fixing> Fixings::of_unit(std::uint64_t unit) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Fixing> fixings;
  const auto end = entries_.upper_bound({unit, UINT32_MAX});
  for (auto entry = entries_.lower_bound({unit, 0}); entry != end; ++entry) {
    fixings.push_back({.variable = entry->first.second, .as = entry->second});
  }
  return fixings;
}

std::optional<std::size_t> Fixings::add(std::uint64_t unit, std::span<const Fixing> fixings) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t position = 0; position < fixings.size(); ++position) {
    const auto entry = entries_.find({unit, fixings[position].variable});
    if (entry != entries_.end() && entry->second != fixings[position].as) {
      return position;
    }
  }
  for (const Fixing& fixing : fixings) {
    entries_[{unit, fixing.variable}] = fixing.as;
  }
  return std::nullopt;
}

void Fixings::drop_unit(std::uint64_t unit) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(entries_.lower_bound({unit, 0}), entries_.upper_bound({unit, UINT32_MAX}));
}

} // namespace leat::codec
