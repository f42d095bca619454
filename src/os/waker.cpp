#include "os/waker.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <ctime>

namespace leat::os {

namespace {

/// Harmless if it strays, since it is ignored by default.
constexpr int wake_signal = SIGURG;
constexpr long repeat_nanoseconds = 5'000'000;

constinit thread_local std::atomic<int>* thread_flag = nullptr;

void on_wake(int /*signal*/) {
  if (thread_flag != nullptr) {
    thread_flag->store(1);
  }
}

} // namespace

Waker::Waker(std::atomic<int>& flag) : flag_(flag), outer_flag_(thread_flag), thread_(::gettid()) {
  thread_flag = &flag;
}

Waker::~Waker() {
  if (timer_ != no_timer) {
    ::syscall(SYS_timer_delete, timer_.load());
  }
  thread_flag = outer_flag_;
}

// The kernel's own calls are used because the C library's may not be made in a signal handler.
int Waker::timer() noexcept {
  int existing = timer_;
  if (existing != no_timer) {
    return existing;
  }
  struct sigaction action{};
  action.sa_handler = on_wake;
  ::sigaction(wake_signal, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = wake_signal;
  event._sigev_un._tid = thread_;
  int made = no_timer;
  if (::syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &made) != 0) {
    return no_timer;
  }
  if (timer_.compare_exchange_strong(existing, made)) {
    return made;
  }
  ::syscall(SYS_timer_delete, made);
  return existing;
}

void Waker::arm(Clock::duration delay) noexcept {
  const auto wait = std::max(std::chrono::nanoseconds(delay), std::chrono::nanoseconds(1));
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(wait);
  const itimerspec schedule{
      .it_interval = {.tv_sec = 0, .tv_nsec = repeat_nanoseconds},
      .it_value = {.tv_sec = seconds.count(), .tv_nsec = (wait - seconds).count()}};
  ::syscall(SYS_timer_settime, timer(), 0, &schedule, nullptr);
}

void Waker::wake() noexcept {
  flag_ = 1;
  arm(Clock::duration::zero());
}

void Waker::rest(std::optional<Clock::time_point> until) noexcept {
  if (until) {
    arm(*until - Clock::now());
  } else if (timer_ != no_timer) {
    const itimerspec never{};
    ::syscall(SYS_timer_settime, timer_.load(), 0, &never, nullptr);
  }
  flag_ = 0;
}

void Event::set() {
  state_.store(1, std::memory_order_release);
  ::syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

bool Event::wait() const {
  if (!is_set()) {
    ::syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, 0, nullptr, nullptr, 0);
  }
  return is_set();
}

} // namespace leat::os
