// Gets a thread's attention, whatever it is doing.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <optional>

namespace leat::os {

using Clock = std::chrono::steady_clock;

/// Belongs to the thread that made it. Once woken, its flag is set, and every blocking system call
/// of that thread ends with `EINTR`, again and again until the thread calls `rest`. The repetition
/// closes the gap between looking at a flag and starting to block, so a wait needs nothing more
/// than a loop around its own call. Until it is first needed, it costs no system call but one.
class Waker {
public:
  explicit Waker(std::atomic<int>& flag);
  Waker(const Waker&) = delete;
  Waker& operator=(const Waker&) = delete;
  ~Waker();

  /// Safe in any thread, and in a signal handler. Publish the reason first.
  void wake() noexcept;

  /// Clears the flag and stops waking, until that time if one is given. Look for reasons
  /// afterwards.
  void rest(std::optional<Clock::time_point> until = {}) noexcept;

private:
  static constexpr int no_timer = -1;

  int timer() noexcept;
  void arm(Clock::duration delay) noexcept;

  std::atomic<int>& flag_;
  std::atomic<int>* outer_flag_;
  pid_t thread_;
  std::atomic<int> timer_ = no_timer;
};

/// Something that happens once, and that other threads wait for.
class Event {
public:
  void set();

  bool is_set() const { return state_.load(std::memory_order_acquire) != 0; }

  /// Gives whether it has happened. It returns early when the thread is woken.
  bool wait() const;

private:
  std::atomic<int> state_ = 0;
};

} // namespace leat::os
