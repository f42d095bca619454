#include "shell/jobs/job_table.hpp"

#include "base/text.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace leat::shell {

std::string_view JobReport::state_name() const {
  if (state != JobState::done) {
    return state == JobState::running ? "running" : "stopped";
  }
  if (std::holds_alternative<Interrupted>(outcome)) {
    return "killed";
  }
  return exit_status(outcome) == 0 ? "done" : "failed";
}

std::string JobReport::notice() const {
  return fmt::format("[{}] {:<8} {}\n", number, state_name(), excerpt(text));
}

JobTable::JobTable(Session& session, Terminal& terminal)
    : session_(session),
      board_{.terminal = terminal, .news = needed_to("watch jobs", os::Doorbell::make())} {}

void JobTable::hang_up() {
  std::unique_lock lock(board_.mutex);
  const bool were_told = ending_signal_ != 0;
  ending_signal_ = were_told ? ending_signal_ : SIGHUP;
  for (const Entry& entry : entries_) {
    if (!were_told) {
      entry.job->interrupt(SIGHUP);
    }
  }
  // A cleanup may start another job, which is interrupted as it is added.
  while (!entries_.empty()) {
    const std::shared_ptr<Job> job = entries_.back().job;
    lock.unlock();
    job->join();
    lock.lock();
    std::erase_if(entries_, [&](const Entry& entry) { return entry.job == job; });
  }
}

std::shared_ptr<Job> JobTable::add(JobPlan plan) {
  const auto job = std::make_shared<Job>(board_, std::move(plan));
  entries_.push_back({job});
  if (ending_signal_ != 0) {
    job->interrupt(ending_signal_);
  }
  job->start(session_);
  return job;
}

JobTable::Entry& JobTable::entry_of(const Job& job) {
  return *std::ranges::find(entries_, &job, [](const Entry& entry) { return entry.job.get(); });
}

/// Also gives it the lowest free number, if it has none.
void JobTable::make_latest(const Job& job) {
  Entry& entry = entry_of(job);
  for (int number = 1; entry.number == 0; ++number) {
    entry.number = std::ranges::count(entries_, number, &Entry::number) == 0 ? number : 0;
  }
  const auto place = entries_.begin() + (&entry - entries_.data());
  std::rotate(place, place + 1, entries_.end());
}

Outcome JobTable::watch(Job& job, Job* outer, Context& context,
                        std::unique_lock<std::mutex>& lock) {
  board_.changed.wait(lock, [&] { return job.state() != JobState::running; });
  job.leave_terminal();
  job.hand_over_changes(context);
  board_.foreground = outer;
  if (job.state() == JobState::stopped) {
    make_latest(job);
    return Interrupted{.signal = SIGTSTP};
  }
  entry_of(job).was_watched = true;
  return job.outcome();
}

Outcome JobTable::run_in_foreground(JobPlan plan, Context& context) {
  std::unique_lock lock(board_.mutex);
  const std::shared_ptr<Job> job = add(std::move(plan));
  board_.foreground = job.get();
  Outcome outcome = watch(*job, nullptr, context, lock);
  if (job->state() == JobState::done) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.job == job; });
    lock.unlock();
    job->join();
  }
  return outcome;
}

JobReport JobTable::run_in_background(JobPlan plan) {
  const std::scoped_lock lock(board_.mutex);
  const std::shared_ptr<Job> job = add(std::move(plan));
  make_latest(*job);
  return report_of(entry_of(*job));
}

JobTable::Entry& JobTable::find(std::string_view name) {
  name.remove_prefix(name.starts_with('%') ? 1 : 0);
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    return entry.number != 0 && !entry.was_watched &&
           (name.empty()
                ? entry.job->state() != JobState::done
                : std::to_string(entry.number) == name || entry.job->text().starts_with(name));
  });
  if (found == entries_.rend()) {
    throw name.empty()
        ? Failure(failures::bad_argument, "there is no job",
                  "Ctrl-Z stops what is running, and a trailing `&` starts a job")
        : Failure(failures::bad_argument, fmt::format("there is no job `{}`", excerpt(name)),
                  "`jobs` lists them");
  }
  return *found;
}

Outcome JobTable::bring_forward(std::string_view name, Shell& caller) {
  std::unique_lock lock(board_.mutex);
  if (board_.foreground == nullptr || board_.foreground != caller.scope().job.get()) {
    throw Failure(failures::bad_argument, "only the job that has the terminal can pass it on",
                  "run `fg` by itself at the prompt");
  }
  Entry& entry = find(name);
  const std::shared_ptr<Job> job = entry.job;
  if (job.get() == board_.foreground) {
    throw Failure(failures::bad_argument, "a job cannot wait for itself");
  }
  entry.told = JobState::running;
  board_.terminal.write(excerpt(job->text()) + "\n");
  Job* const outer = std::exchange(board_.foreground, job.get());
  job->resume();
  Outcome outcome = watch(*job, outer, caller.change_context(), lock);
  board_.terminal.restore();
  return outcome;
}

JobReport JobTable::resume_in_background(std::string_view name) {
  const std::scoped_lock lock(board_.mutex);
  Entry& entry = find(name);
  entry.told = JobState::running;
  entry.job->resume();
  return report_of(entry);
}

void JobTable::terminate(std::string_view name) {
  const std::scoped_lock lock(board_.mutex);
  find(name).job->interrupt(SIGTERM);
}

JobReport JobTable::report_of(const Entry& entry) {
  const Job& job = *entry.job;
  return {entry.number,         job.text(),    job.state(),
          job.live_processes(), job.outcome(), entry.was_watched};
}

std::vector<JobReport> JobTable::list() {
  const std::scoped_lock lock(board_.mutex);
  std::vector<JobReport> reports;
  for (const Entry& entry : entries_) {
    entry.job->update();
    if (entry.number != 0 && entry.job->state() != JobState::done) {
      reports.push_back(report_of(entry));
    }
  }
  std::ranges::sort(reports, {}, &JobReport::number);
  return reports;
}

std::vector<JobReport> JobTable::take_news() {
  board_.news.answer();
  const std::scoped_lock lock(board_.mutex);
  std::vector<JobReport> news;
  for (Entry& entry : entries_) {
    const JobState state = entry.job->state();
    if (std::exchange(entry.told, state) != state && state != JobState::running) {
      news.push_back(report_of(entry));
    }
    // Being done is the last thing that its thread says under the lock.
    if (state == JobState::done) {
      entry.job->join();
    }
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.told == JobState::done; });
  return news;
}

void JobTable::on_signal(int signal) {
  const std::scoped_lock lock(board_.mutex);
  if (signal == SIGHUP || signal == SIGTERM) {
    ending_signal_ = signal;
    std::ranges::for_each(entries_, [&](const Entry& entry) { entry.job->interrupt(signal); });
  } else if (signal == SIGCHLD) {
    std::ranges::for_each(entries_, [](const Entry& entry) { entry.job->update(); });
    return;
  } else if (board_.foreground != nullptr && signal == SIGTSTP) {
    board_.foreground->pause();
  } else if (board_.foreground != nullptr && (signal == SIGINT || signal == SIGQUIT)) {
    board_.foreground->interrupt(SIGINT);
  }
  board_.announce();
}

int JobTable::ending_signal() {
  const std::scoped_lock lock(board_.mutex);
  return ending_signal_;
}

} // namespace leat::shell
