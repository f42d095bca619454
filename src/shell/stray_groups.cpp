#include "shell/stray_groups.hpp"

#include "os/process_tree.hpp"
#include "shell/stop.hpp"

#include <csignal>

namespace leat::shell {

void StrayGroups::add(pid_t group) {
  if (outer_) {
    outer_->add(group);
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(groups_, [](pid_t earlier) { return ::kill(-earlier, 0) != 0; });
  groups_.push_back(group);
}

std::vector<const StrayGroups*> StrayGroups::enclosing() const {
  std::vector<const StrayGroups*> chain;
  for (const StrayGroups* outer = outer_.get(); outer != nullptr; outer = outer->outer_.get()) {
    chain.push_back(outer);
  }
  return chain;
}

void StrayGroups::end() {
  std::unique_lock lock(mutex_);
  const std::vector<pid_t> groups = std::exchange(groups_, {});
  lock.unlock();
  os::ProcessTree tree({}, groups, true);
  tree.signal(SIGTERM);
  tree.finish(grace_after_cancel);
}

} // namespace leat::shell
