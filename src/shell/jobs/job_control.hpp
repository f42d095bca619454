// What running code needs of the job that it belongs to. Only code started at the prompt has one.
#pragma once

#include <sys/types.h>

#include <functional>

namespace leat::shell {

/// Where a new process goes, before it runs its program.
struct JobPlacement {
  /// The process group to join, or 0 to lead a new one.
  pid_t group = 0;
  /// If not -1, a terminal that the process takes for its group.
  int terminal = -1;
};

/// Any thread of the job may call it. It never reaps a process.
class JobControl {
public:
  virtual ~JobControl() = default;

  /// Calls `start`, which gives the new process's id, or -1 if there is none, and may throw. Waits
  /// first if the job is stopped.
  virtual void launch(const std::function<pid_t(JobPlacement)>& start) = 0;

  /// To be called once a launched process has ended, and before it is reaped, while its id and its
  /// group's still cannot be given to another process.
  virtual void release(pid_t process) = 0;

  /// Waits while the job is stopped.
  virtual void checkpoint() = 0;

  /// To be called before each read of the terminal by the shell itself, which the kernel cannot
  /// tell from the line editor's. In the background it stops the job, as SIGTTIN would.
  virtual void claim_terminal() = 0;
};

} // namespace leat::shell
