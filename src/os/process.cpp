#include "os/process.hpp"

#include "os/sandbox/landlock.hpp"
#include "os/sandbox/sandbox.hpp"
#include "os/spare_descriptors.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <string_view>
#include <vector>

// Between `vfork` and `execve` the child runs in its parent's memory, where a sanitizer's wrappers
// would take its descriptors and signals for the parent's. So it calls the kernel directly.

namespace leat::os {

namespace {

using Step = LaunchError::Step;

constexpr std::size_t kernel_mask_size = 8;

void set_signal_mask(std::uint64_t mask) {
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, nullptr, kernel_mask_size);
}

void join_group(const Launch& launch) {
  ::syscall(SYS_setpgid, 0, *launch.group);
  if (launch.terminal >= 0) {
    // Taking the terminal from the background would otherwise stop the child.
    set_signal_mask(~std::uint64_t{0});
    const auto group = static_cast<pid_t>(::syscall(SYS_getpgid, 0));
    ::syscall(SYS_ioctl, launch.terminal, TIOCSPGRP, &group);
  }
}

bool place_descriptors(std::array<int, 4> sources) {
  // A source that an earlier step would overwrite moves out of the way first.
  for (int target = 0; target < 4; ++target) {
    int& source = sources[target];
    if (source >= 0 && source < target && sources[source] != source) {
      source = static_cast<int>(::syscall(SYS_fcntl, source, F_DUPFD_CLOEXEC, 4));
      if (source < 0) {
        return false;
      }
    }
  }
  for (int target = 0; target < 4; ++target) {
    const int source = sources[target];
    if (source >= 0 && source != target && ::syscall(SYS_dup3, source, target, 0) < 0) {
      return false;
    }
  }
  return sources[3] != 3 || ::syscall(SYS_fcntl, 3, F_SETFD, 0) == 0;
}

/// Makes this process the program, or says what went wrong.
LaunchError become(const Launch& launch) {
  if (launch.group) {
    join_group(launch);
  }
  set_signal_mask(0);
  if (launch.ends_with_thread) {
    ::syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGTERM);
  }
  if (launch.folder >= 0 && ::syscall(SYS_fchdir, launch.folder) != 0) {
    return {.step = Step::folder, .error = errno};
  }
  if (launch.umask) {
    ::syscall(SYS_umask, *launch.umask);
  }
  if (launch.lineage) {
    launch.lineage->join();
  }
  if (const int error = launch.ruleset >= 0 ? landlock::enforce(launch.ruleset) : 0; error != 0) {
    return {.step = Step::sandbox, .error = error};
  }
  if (!place_descriptors(launch.descriptors)) {
    return {.step = Step::streams, .error = errno};
  }
  if (const int error = launch.sandbox != nullptr ? launch.sandbox->enter() : 0; error != 0) {
    return {.step = Step::sandbox, .error = error};
  }
  ::syscall(SYS_execve, launch.path, launch.arguments, launch.environment);
  return {.step = Step::program, .error = errno};
}

/// What a child leaves for its parent, in the memory that they share.
struct Report {
  volatile pid_t process = -1;
  volatile Step step = Step::fork;
  volatile int error = 0;
};

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions)
[[gnu::noinline]] pid_t start_child(const Launch& launch, Report& report) {
  const pid_t child = ::vfork();
  if (child == 0) {
    if (launch.detached) {
      ::syscall(SYS_setsid);
    }
    const LaunchError failure = become(launch);
    report.step = failure.step;
    report.error = failure.error;
    ::syscall(SYS_exit, 127);
  }
  if (child < 0) {
    report.error = errno;
  }
  report.process = child;
  return child;
}

// NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions)

/// The program's parent ends at once, which leaves the program to the system. That parent has a
/// stack of its own, because a child of `vfork` may not call `vfork` again.
[[gnu::noinline]] pid_t start_grandchild(const Launch& launch, Report& report) {
  struct Errand {
    const Launch& launch;
    Report& report;
  } errand{launch, report};

  const auto start_and_end = [](void* argument) {
    const Errand& given = *static_cast<Errand*>(argument);
    start_child(given.launch, given.report);
    return 0;
  };
  alignas(16) std::array<char, std::size_t{64} << 10U> stack;
  const pid_t child = ::clone(start_and_end, stack.data() + stack.size(),
                              CLONE_VM | CLONE_VFORK | SIGCHLD, &errand);
  if (child < 0) {
    report.error = errno;
  }
  return child;
}

std::expected<pid_t, LaunchError> spawn_once(const Launch& launch) {
  Report report;
  pid_t child = -1;
  const auto start = [&] {
    child = (launch.detached ? start_grandchild : start_child)(launch, report);
  };
  if (launch.sandbox != nullptr) {
    launch.sandbox->launch(start);
  } else {
    start();
  }
  if (child > 0 && (launch.detached || report.error != 0)) {
    while (!wait_for(child, {})) {
    }
  }
  if (report.error != 0) {
    return std::unexpected(LaunchError{.step = report.step, .error = report.error});
  }
  return pid_t{report.process};
}

/// Whether the kernel refused the file only because it is a script without `#!`.
bool is_bare_script(const Launch& launch, LaunchError failure) {
  if (failure.step != Step::program || failure.error != ENOEXEC) {
    return false;
  }
  const int folder = launch.folder >= 0 ? launch.folder : AT_FDCWD;
  const Descriptor file(::openat(folder, launch.path, O_RDONLY | O_CLOEXEC));
  std::array<char, 128> start{};
  const ssize_t count = ::read(file.get(), start.data(), start.size());
  return count >= 0 &&
         !std::string_view(start.data(), static_cast<std::size_t>(count)).contains('\0');
}

template <typename Start>
auto through_system_shell(Launch launch, Start start) {
  std::vector<char*> arguments = {const_cast<char*>("sh"), const_cast<char*>("--"),
                                  const_cast<char*>(launch.path)};
  for (char* const* argument = launch.arguments + 1; *argument != nullptr; ++argument) {
    arguments.push_back(*argument);
  }
  arguments.push_back(nullptr);
  launch.path = "/bin/sh";
  launch.arguments = arguments.data();
  return start(launch);
}

LaunchError replace_once(const Launch& launch) {
  std::array<Descriptor, 3> saved;
  for (int stream = 0; stream < 3; ++stream) {
    saved[stream] = Descriptor(::fcntl(stream, F_DUPFD_CLOEXEC, 4));
  }
  const Descriptor folder(::open(".", O_PATH | O_CLOEXEC));
  const LaunchError failure = become(launch);
  for (int stream = 0; stream < 3; ++stream) {
    ::dup2(saved[stream].get(), stream);
  }
  ::syscall(SYS_fchdir, folder.get());
  return failure;
}

} // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::expected<pid_t, LaunchError> spawn(const Launch& launch) {
  auto child = spawn_once(launch);
  if (!child && is_bare_script(launch, child.error())) {
    return through_system_shell(launch, spawn_once);
  }
  return child;
}

LaunchError replace_process(const Launch& launch) {
  const LaunchError failure = replace_once(launch);
  return is_bare_script(launch, failure) ? through_system_shell(launch, replace_once) : failure;
}

std::optional<ExitStatus> wait_for(pid_t child, WaitOptions options) {
  siginfo_t info{};
  const int flags = WEXITED | (options.block ? 0 : WNOHANG) | (options.keep ? WNOWAIT : 0);
  if (::waitid(P_PID, static_cast<id_t>(child), &info, flags) != 0) {
    return errno == EINTR ? std::nullopt : std::optional(ExitStatus{.status = 127});
  }
  if (info.si_pid == 0) {
    return std::nullopt;
  }
  if (info.si_code == CLD_EXITED) {
    return ExitStatus{.status = info.si_status};
  }
  return ExitStatus{.status = 128 + info.si_status, .signal = info.si_status};
}

Result<Descriptor> watch_exit(pid_t child) {
  return adopt(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
}

bool has_controlling_terminal() {
  const auto open_terminal = []() -> Result<void> {
    const auto terminal = adopt(::open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    return terminal ? Result<void>() : std::unexpected(terminal.error());
  };
  static const bool has_one = with_spare_descriptors(open_terminal).has_value();
  return has_one;
}

} // namespace leat::os
