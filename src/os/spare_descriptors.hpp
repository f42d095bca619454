// Lets cleanup open files even when the process has no descriptor left.
#pragma once

#include <cerrno>
#include <functional>

namespace leat::os {

/// Runs the work on a thread that has no descriptor open, or not at all if there can be none.
void run_without_descriptors(const std::function<void()>& work);

/// Gives the attempt's `Result`, and tries again in that way if it lacked a descriptor. So it may
/// neither use one from outside nor keep one, and must not go through `/proc/self/fd`.
template <typename Attempt>
auto with_spare_descriptors(const Attempt& attempt) {
  auto result = attempt();
  if (!result && result.error() == EMFILE) {
    run_without_descriptors([&] { result = attempt(); });
  }
  return result;
}

} // namespace leat::os
