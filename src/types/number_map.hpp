// A map between 32-bit numbers for walks over type graphs, nearly all of which are tiny.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>

namespace leat::types {

/// The first few entries take no allocation.
class NumberMap {
public:
  std::optional<std::uint32_t> find(std::uint32_t key) const {
    for (std::size_t at = 0; at < few_count_; ++at) {
      if (few_[at].first == key) {
        return few_[at].second;
      }
    }
    const auto found = rest_.find(key);
    return found == rest_.end() ? std::nullopt : std::optional(found->second);
  }

  bool contains(std::uint32_t key) const { return find(key).has_value(); }

  /// The key must be new.
  void add(std::uint32_t key, std::uint32_t value) {
    if (few_count_ < few_.size()) {
      few_[few_count_++] = {key, value};
    } else {
      rest_.emplace(key, value);
    }
  }

private:
  std::array<std::pair<std::uint32_t, std::uint32_t>, 24> few_;
  std::size_t few_count_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> rest_;
};

} // namespace leat::types
