// What programs leave running, for a cancellation or a deadline to end.
#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace leat::shell {

/// The process groups that finished programs have left running. Where there is no terminal, each
/// program in a scope that has one of these leads a group, so that even its orphans can be found.
class StrayGroups {
public:
  /// Groups count for the enclosing one too.
  explicit StrayGroups(std::shared_ptr<StrayGroups> outer = {}) : outer_(std::move(outer)) {}

  void add(pid_t group);

  /// Innermost first.
  std::vector<const StrayGroups*> enclosing() const;

  /// Ends them: first SIGTERM, and SIGKILL after a grace.
  void end();

private:
  std::shared_ptr<StrayGroups> outer_;
  std::mutex mutex_;
  std::vector<pid_t> groups_;
};

} // namespace leat::shell
