#include "check/schedule.hpp"

#include <algorithm>
#include <ranges>

namespace leat::check {
namespace {

constexpr std::uint32_t unvisited = UINT32_MAX;

struct BlockGroup {
  std::vector<std::uint32_t> members;
  /// It can be made before this statement at the earliest.
  std::uint32_t earliest = 0;
  /// It is made before this statement.
  std::uint32_t position = unvisited;
  /// It needs only groups of lower rank.
  std::size_t rank = 0;
};

/// Tarjan's algorithm over the named blocks, with its own stack, since chains of them can be long.
/// A group comes after every group that it needs.
class GroupFinder {
public:
  explicit GroupFinder(const std::vector<StatementNeeds>& statements)
      : statements_(statements), order_(statements.size(), unvisited), lowest_(statements.size()),
        group_of_(statements.size(), unvisited) {
    for (std::uint32_t root = 0; root < statements.size(); ++root) {
      if (statements[root].is_named_block && order_[root] == unvisited) {
        search(root);
      }
    }
  }

  std::vector<BlockGroup>& groups() { return groups_; }

  BlockGroup& group_of(std::uint32_t block) { return groups_[group_of_[block]]; }

private:
  struct Visit {
    std::uint32_t block = 0;
    std::size_t next_need = 0;
  };

  void enter(std::uint32_t block) {
    order_[block] = entered_;
    lowest_[block] = entered_;
    ++entered_;
    open_.push_back(block);
    path_.push_back({block});
  }

  void search(std::uint32_t root) {
    enter(root);
    while (!path_.empty()) {
      const std::uint32_t block = path_.back().block;
      const std::vector<std::uint32_t>& needs = statements_[block].needs;
      if (path_.back().next_need == needs.size()) {
        leave(block);
        continue;
      }
      const std::uint32_t need = needs[path_.back().next_need++];
      if (!statements_[need].is_named_block || group_of_[need] != unvisited) {
        continue;
      }
      if (order_[need] == unvisited) {
        enter(need);
      } else {
        lowest_[block] = std::min(lowest_[block], order_[need]);
      }
    }
  }

  void leave(std::uint32_t block) {
    path_.pop_back();
    if (lowest_[block] != order_[block]) {
      std::uint32_t& caller = lowest_[path_.back().block];
      caller = std::min(caller, lowest_[block]);
      return;
    }
    BlockGroup group{.rank = groups_.size()};
    while (group_of_[block] == unvisited) {
      group_of_[open_.back()] = static_cast<std::uint32_t>(groups_.size());
      group.members.push_back(open_.back());
      open_.pop_back();
    }
    std::ranges::sort(group.members);
    groups_.push_back(std::move(group));
  }

  const std::vector<StatementNeeds>& statements_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> lowest_;
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> open_;
  std::vector<Visit> path_;
  std::vector<BlockGroup> groups_;
  std::uint32_t entered_ = 0;
};

void find_earliest(const std::vector<StatementNeeds>& statements, GroupFinder& finder) {
  for (BlockGroup& group : finder.groups()) {
    group.position = group.members.front();
    for (const std::uint32_t member : group.members) {
      for (const std::uint32_t need : statements[member].needs) {
        const bool is_block = statements[need].is_named_block;
        group.earliest =
            std::max(group.earliest, is_block ? finder.group_of(need).earliest : need + 1);
      }
    }
  }
}

/// Pulls each group that a statement needs up to `position`.
void pull_needs(const std::vector<StatementNeeds>& statements, GroupFinder& finder,
                std::uint32_t user, std::uint32_t position) {
  for (const std::uint32_t need : statements[user].needs) {
    if (statements[need].is_named_block) {
      BlockGroup& group = finder.group_of(need);
      group.position = std::max(std::min(group.position, position), group.earliest);
    }
  }
}

} // namespace

Schedule schedule(const std::vector<StatementNeeds>& statements) {
  GroupFinder finder(statements);
  find_earliest(statements, finder);

  Schedule result;
  for (std::uint32_t user = 0; user < statements.size(); ++user) {
    if (statements[user].is_named_block) {
      continue;
    }
    pull_needs(statements, finder, user, user);
    for (const std::uint32_t need : statements[user].needs) {
      if (statements[need].is_named_block && finder.group_of(need).earliest > user) {
        result.early_uses.push_back({user, need, finder.group_of(need).earliest - 1});
        break;
      }
    }
  }
  std::vector<BlockGroup>& groups = finder.groups();
  for (BlockGroup& group : std::views::reverse(groups)) {
    group.position = std::max(group.position, group.earliest);
    for (const std::uint32_t member : group.members) {
      pull_needs(statements, finder, member, group.position);
    }
  }

  std::ranges::sort(groups, {},
                    [](const BlockGroup& group) { return std::pair(group.position, group.rank); });
  auto group = groups.begin();
  result.steps.reserve(statements.size());
  for (std::uint32_t at = 0; at <= statements.size(); ++at) {
    for (; group != groups.end() && group->position == at; ++group) {
      result.steps.push_back({std::move(group->members), true});
    }
    if (at < statements.size() && !statements[at].is_named_block) {
      result.steps.push_back({{at}, false});
    }
  }
  return result;
}

} // namespace leat::check
