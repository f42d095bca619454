// The order in which a statement list runs, once named blocks are grouped and put where needed.
#pragma once

#include <cstdint>
#include <vector>

namespace leat::check {

/// What one statement of a list needs of the others, which are named by position.
struct StatementNeeds {
  bool is_named_block = false;
  std::vector<std::uint32_t> needs;
};

/// One plain statement, or named blocks that may call one another, in source order.
struct Step {
  std::vector<std::uint32_t> statements;
  bool is_group = false;
};

/// A plain statement uses a block that needs a binding which is not yet made.
struct EarlyUse {
  std::uint32_t user = 0;
  std::uint32_t block = 0;
  std::uint32_t binding = 0;
};

struct Schedule {
  std::vector<Step> steps;
  std::vector<EarlyUse> early_uses;
};

/// Plain statements keep their order. A group stays where it was written, unless something above
/// uses it or it needs something below.
Schedule schedule(const std::vector<StatementNeeds>& statements);

} // namespace leat::check
