// The one place that starts processes, and the one that reaps them.
#pragma once

#include "os/descriptor.hpp"
#include "os/lineage.hpp"

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace leat::os {

class Sandbox;

struct Launch {
  /// Relative to `folder`. A text file without `#!` is run by `/bin/sh`.
  const char* path = nullptr;
  char* const* arguments = nullptr;
  char* const* environment = nullptr;
  /// The working folder, or a negative number for this process's.
  int folder = -1;
  /// What become descriptors 0, 1, 2 and, unless it is -1, 3.
  std::array<int, 4> descriptors = {0, 1, 2, -1};
  std::optional<mode_t> umask;
  /// The process group to join, or 0 to lead a new one.
  std::optional<pid_t> group;
  /// If not -1, a terminal that the process takes for its group.
  int terminal = -1;
  /// It leads a session of its own, and is not this process's child.
  bool detached = false;
  /// It gets SIGTERM if the thread that starts it goes first, as when this process is killed.
  bool ends_with_thread = false;
  /// Its descendants inherit this, so that they can be found even as orphans.
  std::optional<Lineage> lineage;
  /// If not -1, a Landlock ruleset that binds it.
  int ruleset = -1;
  const Sandbox* sandbox = nullptr;
};

/// The form of a launch's `arguments` and `environment`. The texts must outlive it.
std::vector<char*> pointers_to(const std::vector<std::string>& texts);

struct LaunchError {
  enum class Step : std::uint8_t { fork, folder, streams, sandbox, program };

  Step step = Step::fork;
  int error = 0;
};

/// The cost does not grow with this process's memory, which the child borrows until it starts.
std::expected<pid_t, LaunchError> spawn(const Launch& launch);

/// Becomes the program. It returns only if that fails, with the standard streams as they were.
LaunchError replace_process(const Launch& launch);

struct ExitStatus {
  /// As shells count: 128 more than the signal, for a process that died of one.
  int status = 0;
  int signal = 0;
};

struct WaitOptions {
  bool block = true;
  /// Leaves the ended process in place, so that its id is not yet given to another.
  bool keep = false;
};

/// Gives nothing if the child still runs, which a blocking wait finds only when it is woken.
std::optional<ExitStatus> wait_for(pid_t child, WaitOptions options);

/// A descriptor that becomes readable when the child ends.
Result<Descriptor> watch_exit(pid_t child);

bool has_controlling_terminal();

} // namespace leat::os
