#include "shell/child.hpp"

#include "base/quoting.hpp"
#include "base/text.hpp"
#include "os/process_tree.hpp"
#include "shell/environment.hpp"
#include "shell/files.hpp"
#include "shell/jobs/job_control.hpp"
#include "shell/program_failures.hpp"
#include "shell/program_search.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

namespace leat::shell {

namespace {

void trace(const std::vector<std::string>& words) {
  std::string line = "+";
  for (const std::string& word : words) {
    line += ' ' + escape_controls(posix_quote(word));
  }
  (void)os::write_all(STDERR_FILENO, line + '\n');
}

/// A command that has been found and permitted, with all that its `os::Launch` points at.
class PreparedLaunch {
public:
  PreparedLaunch(Shell& shell, const Command& command) : shell_(shell), command_(command) {
    shell.poll();
    shell.flush();
    collect_arguments();
    const Context& context = shell.context();
    path_ = command.is_leat ? "/proc/self/exe" : locate();
    launch = {.path = path_.c_str(),
              .arguments = arguments_.data(),
              .environment = command.is_leat ? ::environ : shell.environment().block(),
              .folder = context.folder->descriptor(),
              .descriptors = command.descriptors,
              .umask = context.umask};
    if (!command.is_leat && context.oversight.is_confined()) {
      const std::string whole = path_.starts_with('/') ? path_ : working_path(shell) + '/' + path_;
      launch.sandbox = context.oversight.permit_launch(whole, shell.line());
    }
    if (!command.is_leat && shell.session().options().trace) {
      trace(command.words);
    }
  }

  pid_t spawn() const {
    const auto child = os::spawn(launch);
    if (!child) {
      fail(child.error());
    }
    return *child;
  }

  [[noreturn]] void fail(os::LaunchError error) const {
    throw recorded(launch_failure(shell_.context(), command_.words.front(), path_, error));
  }

  os::Launch launch;

private:
  void collect_arguments() {
    if (command_.words.empty()) {
      throw Failure(failures::bad_argument, "this command has no words",
                    "a spread list must give at least the program's name");
    }
    for (const std::string& word : command_.words) {
      if (word.contains('\0')) {
        throw Failure(failures::bad_argument,
                      fmt::format("the argument `{}` holds a zero byte", excerpt(word)),
                      "no program can be given one: feed the data with `<<`, or split it with "
                      "`from-nul`");
      }
    }
    arguments_ = os::pointers_to(command_.words);
  }

  std::string locate() const {
    const std::string& name = command_.words.front();
    auto path = find_program(shell_.context(), name);
    if (!path) {
      throw recorded(
          program_not_found(shell_.context(), shell_.session().builtins(), command_.words));
    }
    return std::move(*path);
  }

  Failure recorded(Failure failure) const {
    if (const Oversight& oversight = shell_.context().oversight; oversight.is_audited()) {
      oversight.record(os::AuditEvent::Command{.argv = command_.words, .status = failure.status},
                       audit_clock(), shell_.line());
    }
    return failure;
  }

  Shell& shell_;
  const Command& command_;
  std::string path_;
  std::vector<char*> arguments_;
};

} // namespace

Child::Child(Shell& shell, Command command) : job_(shell.scope().job), line_(shell.line()) {
  PreparedLaunch prepared(shell, command);
  if (!command.is_leat && shell.context().oversight.is_audited()) {
    oversight_ = shell.context().oversight;
    start_time_ = audit_clock();
  }
  // Whoever started an engine outlives it, and expects nothing of it to be left.
  prepared.launch.ends_with_thread = !command.is_leat && !shell.session().options().owns_process;
  // On a terminal, a program outside the foreground group could not ask for a password. At the
  // prompt a worker is in the background anyway, and must not get another entry's Ctrl-C.
  if (!job_ && (shell.scope().strays || command.is_leat) &&
      (shell.session().options().interactive || !os::has_controlling_terminal())) {
    strays_ = shell.scope().strays;
    prepared.launch.group = 0;
  } else if (command.is_leat) {
    prepared.launch.lineage = lineage_.emplace();
  }
  if (job_) {
    job_->launch([&](JobPlacement placement) {
      prepared.launch.group = placement.group;
      prepared.launch.terminal = placement.terminal;
      return id_ = prepared.spawn();
    });
  } else {
    id_ = prepared.spawn();
  }
  words_ = std::move(command.words);
}

Child::~Child() {
  try {
    end();
  } catch (...) { // NOLINT(bugprone-empty-catch): only its audit record can have failed.
  }
}

int Child::exit_descriptor() {
  if (!exit_descriptor_ && !is_reaped()) {
    exit_descriptor_ = os::watch_exit(id_).value_or(os::Descriptor());
  }
  return exit_descriptor_.get();
}

std::optional<os::ExitStatus> Child::reap(bool block) {
  if (is_reaped()) {
    return status_;
  }
  if (job_) {
    if (!os::wait_for(id_, {.block = block, .keep = true})) {
      return std::nullopt;
    }
    job_->release(id_);
  }
  status_ = os::wait_for(id_, {.block = block});
  if (status_ && strays_ && ::kill(-id_, 0) == 0) {
    strays_->add(id_);
  }
  if (status_ && oversight_.is_audited()) {
    oversight_.record(os::AuditEvent::Command{.argv = words_, .status = status_->status},
                      start_time_, line_);
  }
  return status_;
}

std::optional<os::ExitStatus> Child::try_wait() {
  return reap(false);
}

os::ExitStatus Child::wait(Shell& shell) {
  while (true) {
    if (const auto status = reap(true)) {
      return *status;
    }
    shell.attend();
  }
}

void Child::end_group_after_exit(Shell& shell) {
  while (!is_reaped() && !os::wait_for(id_, {.keep = true})) {
    shell.attend();
  }
  end();
}

void Child::end() {
  end_all(std::array{this}, 0);
}

void Child::end_all(std::span<Child* const> children, int signal) {
  std::vector<pid_t> roots;
  bool is_job = false;
  for (const Child* child : children) {
    if (!child->is_reaped()) {
      roots.push_back(child->id_);
      is_job = is_job || child->job_;
    }
  }
  if (roots.empty()) {
    return;
  }
  // Job control would take a frozen process for one that the user has stopped.
  os::ProcessTree tree(roots, {}, !is_job);
  for (const Child* child : children) {
    if (!child->is_reaped() && child->lineage_) {
      tree.add_lineage(*child->lineage_);
    }
  }
  tree.signal(signal != 0 ? signal : SIGTERM);
  tree.finish(signal != 0 ? grace_after_signal : grace_after_cancel);
  for (Child* child : children) {
    while (!child->reap(true)) {
    }
  }
}

void Child::cut_off(os::Descriptor read_end) {
  os::ProcessTree tree(std::array{id_}, {}, !job_);
  // SIGPIPE is what any shell would cause, but some programs ignore it and then complain.
  ::kill(id_, SIGPIPE);
  tree.signal(SIGTERM);
  read_end.close();
  tree.finish(grace_after_cancel);
  while (!reap(true)) {
  }
}

pid_t start_detached(Shell& shell, const Command& command) {
  PreparedLaunch prepared(shell, command);
  prepared.launch.detached = true;
  const pid_t process = prepared.spawn();
  if (const Oversight& oversight = shell.context().oversight; oversight.is_audited()) {
    oversight.record(os::AuditEvent::Command{.argv = command.words}, audit_clock(), shell.line());
  }
  return process;
}

void replace_shell(Shell& shell, const Command& command) {
  const PreparedLaunch prepared(shell, command);
  prepared.fail(os::replace_process(prepared.launch));
}

} // namespace leat::shell
