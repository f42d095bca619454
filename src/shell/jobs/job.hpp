// One prompt entry, or one `&` statement: a thread that runs leat, and a process group.
//
// The thread does not know that its programs have stopped. It stays in its ordinary wait while the
// prompt goes on, so a capture, a `>` or a cleanup is still pending when the job is resumed.
#pragma once

#include "os/doorbell.hpp"
#include "shell/jobs/job_control.hpp"
#include "shell/jobs/terminal.hpp"
#include "shell/outcome.hpp"
#include "shell/scope.hpp"
#include "shell/stop.hpp"

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace leat::shell {

class Job;
class Session;

/// What all the jobs of a terminal share. The mutex guards every job's state.
struct JobBoard {
  Terminal& terminal;
  std::mutex mutex;
  std::condition_variable changed;
  /// Readable when there may be something to tell the user.
  os::Doorbell news;
  Job* foreground = nullptr;

  void announce();
};

enum class JobState : std::uint8_t { running, stopped, done };

struct JobPlan {
  std::string text;
  Scope scope;
  /// It runs on the job's thread, so what it holds must be `share`d.
  std::function<Outcome(Shell&)> body;
  /// The modes to set once the job needs the terminal, if they are not set from its start.
  std::optional<termios> modes;
};

/// Hold the board's mutex to call anything but the methods of `JobControl` and `join`.
class Job final : public JobControl, public std::enable_shared_from_this<Job> {
public:
  Job(JobBoard& board, JobPlan plan);

  void start(Session& session);
  void join();

  void launch(const std::function<pid_t(JobPlacement)>& start) override;
  void release(pid_t process) override;
  void checkpoint() override;
  void claim_terminal() override;

  const std::string& text() const { return plan_.text; }

  JobState state() const { return state_; }

  std::vector<pid_t> live_processes() const;

  /// Once it is done.
  const Outcome& outcome() const { return outcome_; }

  /// Asks the kernel how its processes are doing.
  void update();

  /// For a signal that reached the shell and not the job's group.
  void interrupt(int signal);
  void pause();

  void resume();

  /// Keeps the terminal's state for when the job has it again.
  void leave_terminal();

  /// Carries over its `cd`, `export`, `umask` and `alias`: the folder so far, or all once done.
  void hand_over_changes(Context& context);

private:
  struct Process {
    pid_t id = 0;
    bool has_ended = false;
  };

  Outcome run(Session& session);
  void wait_while_stopped(std::unique_lock<std::mutex>& lock);
  void apply_modes();
  void signal_processes(int signal) const;
  void set_state(JobState state);

  bool is_foreground() const { return board_.foreground == this; }

  JobBoard& board_;
  JobPlan plan_;
  std::shared_ptr<Cancellation> cancellation_ = std::make_shared<Cancellation>();
  std::thread thread_;
  /// Only the job's own thread may follow it.
  const Shell* shell_ = nullptr;

  JobState state_ = JobState::running;
  /// A stop was asked of the leat code, and not only of its processes.
  bool paused_ = false;
  std::vector<Process> processes_;
  pid_t group_ = 0;
  /// The group that had the terminal when the job stopped, which a nested shell may have chosen.
  pid_t terminal_group_ = 0;
  /// It has been interrupted. A second interrupt would cut its cleanups short.
  bool is_ending_ = false;

  Context latest_context_;
  Outcome outcome_;
};

} // namespace leat::shell
