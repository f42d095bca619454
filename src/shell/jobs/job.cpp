#include "shell/jobs/job.hpp"

#include "shell/shell.hpp"
#include "shell/system.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace leat::shell {
namespace {

/// How the process has stopped or ended, if it has. The report stays for the next to ask.
siginfo_t peek_at_process(pid_t process) {
  siginfo_t report{};
  ::waitid(P_PID, static_cast<id_t>(process), &report, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
  return report;
}

void hand_over_environment(const Context& from, const Context& to, Context& context) {
  if (context.environment == from.environment) {
    context.environment = to.environment;
    return;
  }
  for (const auto& [name, value] : *to.environment) {
    if (from.variable(name) != to.variable(name)) {
      context.set_variable(name, value);
    }
  }
}

void hand_over_aliases(const Context& from, const Context& to, Context& context) {
  const auto holds = [](const Context& holder, const HandlerFrame& frame) {
    return std::ranges::count(holder.handlers, frame.handlers, &HandlerFrame::handlers) > 0;
  };
  std::erase_if(context.handlers,
                [&](const HandlerFrame& frame) { return holds(from, frame) && !holds(to, frame); });
  std::ranges::copy_if(to.handlers, std::back_inserter(context.handlers),
                       [&](const HandlerFrame& frame) { return !holds(from, frame); });
}

} // namespace

void JobBoard::announce() {
  changed.notify_all();
  news.ring();
}

Job::Job(JobBoard& board, JobPlan plan)
    : board_(board), plan_(std::move(plan)), latest_context_(plan_.scope.context) {}

void Job::start(Session& session) {
  try {
    thread_ = start_thread_for([this, &session] {
      Outcome outcome = run(session);
      const std::scoped_lock lock(board_.mutex);
      outcome_ = std::move(outcome);
      set_state(JobState::done);
    });
  } catch (const Failure& failure) {
    outcome_ = failure;
    set_state(JobState::done);
  }
}

Outcome Job::run(Session& session) {
  std::unique_lock lock(board_.mutex);
  Scope scope = plan_.scope;
  lock.unlock();
  scope.job = shared_from_this();
  Shell shell(session, std::move(scope), cancellation_);
  shell_ = &shell;
  Outcome outcome;
  try {
    outcome = plan_.body(shell);
  } catch (const std::exception& fault) {
    outcome = Failure(failures::system, fmt::format("a fault in leat itself: {}", fault.what()));
  }
  if (const auto* finished = std::get_if<Finished>(&outcome)) {
    share(finished->value);
  }
  lock.lock();
  latest_context_ = shell.context();
  lock.unlock();
  return outcome;
}

void Job::join() {
  if (thread_.joinable()) {
    thread_.join();
  }
}

void Job::launch(const std::function<pid_t(JobPlacement)>& start) {
  std::unique_lock lock(board_.mutex);
  wait_while_stopped(lock);
  if (std::this_thread::get_id() == thread_.get_id() && !shell_->context().folder_is_chosen) {
    latest_context_.folder = shell_->context().folder;
  }
  const bool takes_terminal =
      is_foreground() && (live_processes().empty() || board_.terminal.owner() == ::getpgrp());
  if (takes_terminal) {
    apply_modes();
  }
  // The lock is held until the process is listed, so the SIGCHLD of a quick one finds it. One that
  // fails to start may have taken the terminal first.
  pid_t process = -1;
  try {
    process = start({group_, takes_terminal ? board_.terminal.descriptor() : -1});
  } catch (...) {
    update();
    throw;
  }
  if (process > 0) {
    processes_.push_back({process});
    group_ = group_ == 0 ? process : group_;
  } else {
    update();
  }
}

void Job::release(pid_t process) {
  const std::scoped_lock lock(board_.mutex);
  update();
  std::erase_if(processes_, [&](const Process& each) { return each.id == process; });
  if (processes_.empty()) {
    group_ = 0;
  }
}

void Job::checkpoint() {
  std::unique_lock lock(board_.mutex);
  wait_while_stopped(lock);
}

void Job::claim_terminal() {
  std::unique_lock lock(board_.mutex);
  wait_while_stopped(lock);
  while (!is_foreground() && !is_ending_) {
    pause();
    wait_while_stopped(lock);
  }
  if (is_foreground()) {
    apply_modes();
    board_.terminal.take_back();
  }
}

void Job::wait_while_stopped(std::unique_lock<std::mutex>& lock) {
  board_.changed.wait(lock, [&] { return state_ != JobState::stopped && !paused_; });
}

std::vector<pid_t> Job::live_processes() const {
  std::vector<pid_t> live;
  for (const Process& process : processes_) {
    if (!process.has_ended) {
      live.push_back(process.id);
    }
  }
  return live;
}

void Job::update() {
  std::size_t running = 0;
  std::size_t stopped = 0;
  bool wants_terminal = false;
  bool was_interrupted = false;
  for (Process& process : processes_) {
    const siginfo_t report = process.has_ended ? siginfo_t{} : peek_at_process(process.id);
    if (report.si_pid == 0) {
      running += process.has_ended ? 0 : 1;
    } else if (report.si_code == CLD_STOPPED || report.si_code == CLD_TRAPPED) {
      ++stopped;
      wants_terminal = wants_terminal || report.si_status == SIGTTIN || report.si_status == SIGTTOU;
    } else {
      process.has_ended = true;
      was_interrupted =
          was_interrupted || (report.si_code == CLD_KILLED && report.si_status == SIGINT);
    }
  }
  // Ctrl-C went to the group alone, and a last stage written in leat may be busy.
  if (was_interrupted && !std::exchange(is_ending_, true)) {
    cancellation_->interrupt({.signal = SIGINT, .from_terminal = true});
  }
  if (is_foreground() && running + stopped == 0) {
    board_.terminal.take_back();
  } else if (is_foreground() && wants_terminal && board_.terminal.owner() == ::getpgrp()) {
    // The shell had claimed the terminal, and a program needs it back.
    resume();
    return;
  }
  if (state_ != JobState::done) {
    set_state(running == 0 && (stopped > 0 || paused_) ? JobState::stopped : JobState::running);
  }
}

void Job::set_state(JobState state) {
  if (std::exchange(state_, state) == state) {
    return;
  }
  if (state == JobState::stopped) {
    cancellation_->poke();
  }
  board_.announce();
}

void Job::signal_processes(int signal) const {
  for (const pid_t process : live_processes()) {
    if (::getpgid(process) != group_) {
      ::kill(process, signal);
    }
  }
  if (group_ != 0) {
    ::killpg(group_, signal);
  }
}

void Job::interrupt(int signal) {
  is_ending_ = true;
  // Programs get the chance to treat a Ctrl-C as their own. Any other signal ends them.
  const bool passes_on = signal == SIGINT && !live_processes().empty();
  if (passes_on) {
    signal_processes(signal);
  }
  cancellation_->interrupt({.signal = signal, .from_terminal = passes_on});
  if (state_ == JobState::stopped || paused_) {
    resume();
  }
}

void Job::pause() {
  paused_ = true;
  signal_processes(SIGTSTP);
  update();
}

void Job::resume() {
  if (is_foreground()) {
    apply_modes();
    if (!live_processes().empty()) {
      board_.terminal.give_to(terminal_group_ != 0 ? terminal_group_ : group_);
    }
  }
  if (const pid_t group = std::exchange(terminal_group_, 0); group != 0 && group != group_) {
    ::killpg(group, SIGCONT);
  }
  signal_processes(SIGCONT);
  paused_ = false;
  if (state_ == JobState::stopped) {
    set_state(JobState::running);
  }
  board_.changed.notify_all();
}

void Job::apply_modes() {
  if (const auto modes = std::exchange(plan_.modes, std::nullopt)) {
    board_.terminal.set_modes(*modes);
  }
}

void Job::leave_terminal() {
  if (state_ == JobState::stopped) {
    const pid_t owner = board_.terminal.owner();
    terminal_group_ = owner > 0 && owner != ::getpgrp() ? owner : 0;
    plan_.modes = plan_.modes.value_or(board_.terminal.modes());
  }
  board_.terminal.take_back();
}

void Job::hand_over_changes(Context& context) {
  Context& from = plan_.scope.context;
  if (latest_context_.folder != from.folder) {
    context.folder = latest_context_.folder;
  }
  if (latest_context_.umask != from.umask) {
    context.umask = latest_context_.umask;
  }
  hand_over_environment(from, latest_context_, context);
  hand_over_aliases(from, latest_context_, context);
  from = latest_context_;
}

} // namespace leat::shell
