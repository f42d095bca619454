#include "os/sandbox/sandbox.hpp"

#include "os/sandbox/attribute_broker.hpp"
#include "os/sandbox/call_filter.hpp"
#include "os/sandbox/landlock.hpp"
#include "os/sandbox/rules.hpp"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace leat::os {

namespace {

constexpr std::size_t most_landlock_layers = 16;

/// Whether the thread has the filter and has dropped its capabilities. A `vfork` child reads the
/// copy of the thread that started it.
thread_local bool thread_is_launcher = false;

/// Root keeps its powers over files, users and ports, and loses those that reach past the kernel's
/// checks, such as loading modules. With no new privileges, `execve` does not bring them back.
int drop_system_capabilities() noexcept {
  constexpr std::uint32_t kept =
      CAP_TO_MASK(CAP_CHOWN) | CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_FOWNER) |
      CAP_TO_MASK(CAP_FSETID) | CAP_TO_MASK(CAP_KILL) | CAP_TO_MASK(CAP_SETGID) |
      CAP_TO_MASK(CAP_SETUID) | CAP_TO_MASK(CAP_NET_BIND_SERVICE) | CAP_TO_MASK(CAP_NET_RAW);
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (::syscall(SYS_capget, &header, sets.data()) != 0) {
    return errno;
  }
  sets = {{{sets[0].effective & kept, sets[0].permitted & kept, sets[0].inheritable & kept}, {}}};
  return ::syscall(SYS_capset, &header, sets.data()) == 0 ? 0 : errno;
}

/// Starts a thread that no signal is delivered to.
std::thread start_deaf_thread(std::function<void()> body) {
  struct Deafness {
    sigset_t before{};

    Deafness() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }

    ~Deafness() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const deafness;

  return std::thread(std::move(body));
}

std::unexpected<SandboxError> refused_by_kernel(std::string_view facility, int error) {
  return std::unexpected(SandboxError::of(facility, error));
}

} // namespace

SandboxError SandboxError::of(std::string_view facility, int error) {
  return {.reason = fmt::format("{} failed: {}", facility, describe_error(error)),
          .is_shortage = os::is_shortage(error) || error == EAGAIN};
}

/// A thread that runs one job at a time for other threads.
class Sandbox::Launcher {
public:
  explicit Launcher(CallFilter filter)
      : filter_(std::move(filter)), thread_(start_deaf_thread([this] { serve(); })) {}

  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  ~Launcher() {
    run([this] { stopping_ = true; });
    thread_.join();
  }

  const CallFilter& filter() const { return filter_; }

  void run(const std::function<void()>& job) {
    const std::scoped_lock turn(turn_mutex_);
    hand_over(&job);
    std::unique_lock lock(job_mutex_);
    changed_.wait(lock, [this] { return job_ == nullptr; });
  }

  /// Gives the thread all that a child can inherit from it. Gives 0 or an error number.
  int confine(const RuleStack& rules, bool limits_writing) {
    int listener = -1;
    int error = 0;
    run([&] {
      listener = install_call_filter(filter_, limits_writing);
      // A process can have one listener, and a sandbox around this process may be holding it.
      const bool installed =
          listener >= 0 || (errno == EBUSY && install_call_filter(filter_, false) == 0);
      error = installed ? drop_system_capabilities() : errno;
      thread_is_launcher = error == 0;
    });
    if (limits_writing && listener >= 0) {
      // It may outlive the sandbox, as a detached program does.
      const auto owned = std::make_shared<Descriptor>(listener);
      start_deaf_thread([owned, rules] { serve_attribute_changes(*owned, rules); }).detach();
    }
    return error;
  }

private:
  void hand_over(const std::function<void()>* job) {
    std::unique_lock lock(job_mutex_);
    job_ = job;
    lock.unlock();
    changed_.notify_all();
  }

  void serve() {
    while (!stopping_) {
      std::unique_lock lock(job_mutex_);
      changed_.wait(lock, [this] { return job_ != nullptr; });
      const std::function<void()>& job = *job_;
      lock.unlock();
      job();
      hand_over(nullptr);
    }
  }

  CallFilter filter_;
  std::mutex turn_mutex_;
  std::mutex job_mutex_;
  std::condition_variable changed_;
  const std::function<void()>* job_ = nullptr;
  bool stopping_ = false;
  std::thread thread_;
};

Sandbox::Sandbox() = default;

Sandbox::~Sandbox() = default;

std::expected<std::unique_ptr<Sandbox>, SandboxError> Sandbox::build(const RuleStack& rules) {
  if (landlock::version() == 0) {
    return std::unexpected(SandboxError{"this kernel has no Landlock, or has it turned off"});
  }
  if (rules.size() > most_landlock_layers) {
    return std::unexpected(
        SandboxError{fmt::format("the kernel nests at most {} grants", most_landlock_layers)});
  }
  auto sandbox = std::make_unique<Sandbox>();
  bool limits_network = false;
  bool limits_writing = false;
  for (const auto& layer : rules) {
    const auto ruleset = layer->ruleset();
    if (!ruleset) {
      return refused_by_kernel("Landlock", ruleset.error());
    }
    sandbox->rulesets_.push_back(*ruleset);
    limits_network |= !layer->grant().net;
    limits_writing |= layer->grant().write.has_value();
  }
  auto filter = make_call_filter(limits_network, limits_writing);
  if (!filter) {
    return refused_by_kernel("seccomp", filter.error());
  }
  try {
    sandbox->launcher_ = std::make_unique<Launcher>(std::move(*filter));
    if (const int error = sandbox->launcher_->confine(rules, limits_writing); error != 0) {
      return refused_by_kernel("seccomp", error);
    }
  } catch (const std::system_error& error) {
    return refused_by_kernel("starting a thread", error.code().value());
  }
  return sandbox;
}

void Sandbox::launch(const std::function<void()>& start_child) const {
  launcher_->run(start_child);
}

int Sandbox::enter() const noexcept {
  if (!thread_is_launcher && install_call_filter(launcher_->filter(), false) != 0) {
    return errno;
  }
  // Landlock cannot be inherited from the launcher too: a child in the same domain as one of the
  // shell's threads would be free to trace the shell.
  for (const int ruleset : rulesets_) {
    if (const int error = landlock::enforce(ruleset); error != 0) {
      return error;
    }
  }
  return thread_is_launcher ? 0 : drop_system_capabilities();
}

} // namespace leat::os
