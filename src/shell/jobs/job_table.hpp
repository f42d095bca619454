// The jobs of one prompt: which has the terminal, which have numbers, and what is new of them.
#pragma once

#include "shell/jobs/job.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

struct JobReport {
  int number = 0;
  std::string text;
  JobState state = JobState::running;
  std::vector<pid_t> processes;
  /// Once it is done.
  Outcome outcome;
  /// The user watched it end, and needs no notice.
  bool was_watched = false;

  /// Such as `running` or `failed`.
  std::string_view state_name() const;

  /// One line, as in `[1] stopped  vim notes`.
  std::string notice() const;
};

/// Any thread may use it. A job gets a number when it stops or starts in the background.
class JobTable {
public:
  JobTable(Session& session, Terminal& terminal);
  JobTable(const JobTable&) = delete;
  JobTable& operator=(const JobTable&) = delete;

  ~JobTable() { hang_up(); }

  /// Interrupts the jobs that are left, and waits for their cleanups.
  void hang_up();

  /// Runs it with the terminal until it is done, or stops, which gives `Interrupted{SIGTSTP}`. Its
  /// lasting changes go to the context. The terminal's modes are left as the job had them.
  Outcome run_in_foreground(JobPlan plan, Context& context);

  JobReport run_in_background(JobPlan plan);

  // These take a job's number, or the start of its text, or nothing for the latest job. Each throws
  // a `Failure` if there is no such job.

  /// For the job that has the terminal to call. The outcome is as for `run_in_foreground`, except
  /// that a value waits among the news.
  Outcome bring_forward(std::string_view name, Shell& caller);
  JobReport resume_in_background(std::string_view name);
  void terminate(std::string_view name);

  /// The numbered jobs that are not done.
  std::vector<JobReport> list();

  /// The jobs that have stopped or ended since the last call. Those that ended are forgotten.
  std::vector<JobReport> take_news();

  /// Readable when there may be news, a new window size or an ending signal.
  int news_descriptor() const { return board_.news.descriptor(); }

  void on_signal(int signal);

  /// The SIGHUP or SIGTERM that asked the shell to end, or 0.
  int ending_signal();

private:
  struct Entry {
    std::shared_ptr<Job> job;
    int number = 0;
    JobState told = JobState::running;
    bool was_watched = false;
  };

  std::shared_ptr<Job> add(JobPlan plan);
  Entry& entry_of(const Job& job);
  Entry& find(std::string_view name);
  void make_latest(const Job& job);
  Outcome watch(Job& job, Job* outer, Context& context, std::unique_lock<std::mutex>& lock);
  static JobReport report_of(const Entry& entry);

  Session& session_;
  JobBoard board_;
  /// The one that was last stopped or started is last.
  std::vector<Entry> entries_;
  int ending_signal_ = 0;
};

} // namespace leat::shell
