// At the prompt no thread is interrupted by a signal. One thread waits for them all.
#pragma once

#include "shell/jobs/job_table.hpp"

#include <atomic>
#include <thread>

namespace leat::shell {

/// Make it before any other thread starts, since they must inherit its signal mask.
class SignalWatcher {
public:
  explicit SignalWatcher(JobTable& jobs);
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;
  ~SignalWatcher();

private:
  std::atomic<bool> is_over_ = false;
  std::thread thread_;
};

} // namespace leat::shell
