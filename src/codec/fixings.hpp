// What a session has learned about its `comparable` variables: ordering a number against text
// fails, so the first value that a door admits for such a variable fixes it to one or the other.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace leat::codec {

enum class Ordered : std::uint8_t { numbers, text };

struct Fixing {
  std::uint32_t variable = 0;
  Ordered as = Ordered::numbers;
};

/// One table for a session, which all its threads may use at once.
class Fixings {
public:
  std::optional<Ordered> find(std::uint64_t unit, std::uint32_t variable) const;

  std::vector<Fixing> of_unit(std::uint64_t unit) const;

  /// Adds all of these. If one disagrees with the table, it adds none and gives that one's
  /// position.
  std::optional<std::size_t> add(std::uint64_t unit, std::span<const Fixing> fixings);

  void drop_unit(std::uint64_t unit);

private:
  mutable std::mutex mutex_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, Ordered> entries_;
};

} // namespace leat::codec
