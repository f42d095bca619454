// Every program that the shell starts on a script's behalf, it starts through here.
#pragma once

#include "os/descriptor.hpp"
#include "os/process.hpp"
#include "shell/confinement/oversight.hpp"
#include "shell/stray_groups.hpp"
#include "value/failure.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace leat::shell {

class JobControl;
class Shell;

struct Command {
  /// The name, which is looked up on the scope's `PATH` unless it holds a `/`, and the arguments.
  std::vector<std::string> words;
  /// What become descriptors 0, 1, 2 and, unless it is -1, 3.
  std::array<int, 4> descriptors = {0, 1, 2, -1};
  /// Runs this very binary, whatever the first word is. It is trusted to enforce the grant itself,
  /// so it gets this process's environment and not the scope's, and is neither traced nor audited.
  /// It leads a process group or a lineage, which outlasts it if it is killed.
  bool is_leat = false;
};

/// A program, in the scope's folder, environment, grant and job. Command handlers play no part. If
/// it is still running when this is destroyed, it is ended with all that it started.
class Child {
public:
  /// Flushes the shell's output first. Throws a `Failure` with status 127 or 126.
  Child(Shell& shell, Command command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }

  const std::vector<std::string>& words() const { return words_; }

  /// Readable once it has ended, or -1 if the system gives no such descriptor.
  int exit_descriptor();

  /// These reap it, and then give the same answer again.
  std::optional<os::ExitStatus> try_wait();
  os::ExitStatus wait(Shell& shell);

  bool is_reaped() const { return status_.has_value(); }

  /// Ends it with all that it started, and reaps it: first the signal, and SIGKILL after a grace.
  void end();

  /// The same, but first lets it end by itself: what is left is in its group or lineage.
  void end_group_after_exit(Shell& shell);

  /// Ends several at once. Unless it is 0, the signal is one that the shell got, and passes on.
  static void end_all(std::span<Child* const> children, int signal);

  /// Stops it for writing to a pipe whose reader has finished, and closes that pipe.
  void cut_off(os::Descriptor read_end);

private:
  std::optional<os::ExitStatus> reap(bool block);

  std::vector<std::string> words_;
  pid_t id_ = -1;
  os::Descriptor exit_descriptor_;
  std::optional<os::ExitStatus> status_;
  std::shared_ptr<JobControl> job_;
  /// Hears of the process group that it leads, if that outlasts it.
  std::shared_ptr<StrayGroups> strays_;
  /// Of a leat that leads no process group.
  std::optional<os::Lineage> lineage_;
  Oversight oversight_;
  double start_time_ = 0;
  std::uint32_t line_ = 0;
};

/// Starts a program in a session of its own, to outlive the shell. Gives its id.
pid_t start_detached(Shell& shell, const Command& command);

/// Becomes the program, or throws.
[[noreturn]] void replace_shell(Shell& shell, const Command& command);

} // namespace leat::shell
