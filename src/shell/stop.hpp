// The ways in which a run ends early that `try` does not catch, and the means to cause them.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>

namespace leat::os {
class Waker;
}

namespace leat::shell {

/// How long a program has to end by itself. One that was asked by a signal may have cleanups of its
/// own, and whatever sent the signal is waiting anyway.
inline constexpr std::chrono::seconds grace_after_cancel(2);
inline constexpr std::chrono::seconds grace_after_signal(5);

/// `exit`. Like the others here, it unwinds as an exception and runs cleanups on its way.
struct Exit {
  int status = 0;
};

struct Interrupted {
  int signal = 0;
  /// The terminal sent it to the running programs too, so they are waited for and not ended.
  bool from_terminal = false;
};

struct Cancelled {};

/// Nobody reads the output any more. It ends a stage, or the script, quietly.
struct OutputClosed {};

/// On its way to the `Shell::run_until` or the pipeline stage that has this identity.
struct Expired {
  const void* identity = nullptr;
};

/// Lets other threads stop one shell, even before it exists. The shell wakes from any wait, and
/// ends its stages and its programs, with all that those started, as it unwinds.
class Cancellation {
public:
  /// The shell throws `Cancelled`, unless it has been cancelled or interrupted already.
  void cancel();
  /// The shell throws this.
  void interrupt(Interrupted interrupt);
  /// The shell calls its job's `checkpoint`, and goes on.
  void poke();

private:
  friend class Attention;

  std::mutex mutex_;
  os::Waker* waker_ = nullptr;
  bool cancelled_ = false;
  std::optional<Interrupted> interrupt_;
};

} // namespace leat::shell
