#include "shell/attention.hpp"

#include "os/signals.hpp"
#include "shell/unwinding.hpp"

#include <algorithm>
#include <utility>

namespace leat::shell {

void Cancellation::cancel() {
  {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
  }
  poke();
}

void Cancellation::interrupt(Interrupted interrupt) {
  {
    const std::scoped_lock lock(mutex_);
    interrupt_ = interrupt;
  }
  poke();
}

void Cancellation::poke() {
  const std::scoped_lock lock(mutex_);
  if (waker_ != nullptr) {
    waker_->wake();
  }
}

Attention::Attention(std::atomic<int>& flag, std::shared_ptr<Cancellation> cancellation)
    : flag_(flag), waker_(flag), cancellation_(std::move(cancellation)),
      interrupts_seen_(os::interrupts().count) {
  if (cancellation_) {
    const std::scoped_lock lock(cancellation_->mutex_);
    cancellation_->waker_ = &waker_;
    if (cancellation_->cancelled_ || cancellation_->interrupt_) {
      waker_.wake();
    }
  }
}

Attention::~Attention() {
  if (takes_signals_) {
    os::wake_on_interrupts(nullptr);
  }
  if (cancellation_) {
    const std::scoped_lock lock(cancellation_->mutex_);
    cancellation_->waker_ = nullptr;
  }
}

void Attention::take_signals() {
  takes_signals_ = true;
  os::wake_on_interrupts(&waker_);
  os::catch_interrupts();
}

void Attention::rest() {
  std::optional<os::Clock::time_point> earliest;
  for (const Limit* limit : limits_) {
    if (limit->time_ && !limit->thrown_) {
      earliest = std::min(*limit->time_, earliest.value_or(*limit->time_));
    }
  }
  waker_.rest(earliest);
}

void Attention::collect() {
  if (const os::Interrupts latest = os::interrupts(); latest.count != interrupts_seen_) {
    // Two in a moment are one, such as `timeout` sends to a process and then to its group.
    constexpr std::chrono::milliseconds moment(100);
    interrupts_seen_ = latest.count;
    if (const auto now = os::Clock::now(); now - latest_signal_time_ > moment) {
      latest_signal_time_ = now;
      ++interrupts_waiting_;
      interrupt_ = Interrupted{.signal = latest.signal, .from_terminal = latest.from_terminal};
    }
  }
  if (cancellation_) {
    const std::scoped_lock lock(cancellation_->mutex_);
    cancelled_ = std::exchange(cancellation_->cancelled_, false) || cancelled_;
    if (cancellation_->interrupt_) {
      ++interrupts_waiting_;
      interrupt_ = std::exchange(cancellation_->interrupt_, std::nullopt);
    }
  }
}

void Attention::attend() {
  rest();
  collect();
  if (interrupt_ && (!is_shielded() || is_stopping_ || interrupts_waiting_ > 1)) {
    is_stopping_ = true;
    interrupts_waiting_ = 0;
    const Interrupted interrupt = *interrupt_;
    interrupt_.reset();
    throw Interrupted(interrupt);
  }
  if (cancelled_ && !is_shielded()) {
    cancelled_ = false;
    if (!std::exchange(is_stopping_, true)) {
      throw Cancelled{};
    }
  }
  throw_expired_limit();
}

void Attention::put_back(const std::exception_ptr& reason) {
  if (const auto interrupt = exception_as<Interrupted>(reason)) {
    interrupt_ = interrupt;
    is_stopping_ = false;
  } else if (exception_as<Cancelled>(reason)) {
    cancelled_ = true;
    is_stopping_ = false;
  } else if (const auto expired = exception_as<Expired>(reason)) {
    for (Limit* limit : limits_) {
      limit->thrown_ = limit->thrown_ && limit != expired->identity;
    }
  }
  flag_ = 1;
}

void Attention::throw_expired_limit() {
  const auto due = std::ranges::find_if(limits_, [&](const Limit* limit) {
    return !limit->thrown_ && ((limit->expired_ && limit->shields_ == shields_) ||
                               (limit->time_ && *limit->time_ <= os::Clock::now()));
  });
  if (due != limits_.end()) {
    std::for_each(due, limits_.end(), [](Limit* inner) { inner->thrown_ = true; });
    throw Expired{.identity = *due};
  }
}

void Attention::look_again_if_pending() {
  const auto is_pending = [](const Limit* limit) { return limit->expired_ && !limit->thrown_; };
  if (interrupt_ || cancelled_ || std::ranges::any_of(limits_, is_pending)) {
    waker_.wake();
  }
}

Attention::Limit::Limit(Attention& attention, std::optional<os::Clock::time_point> time)
    : attention_(attention), time_(time), shields_(attention.shields_) {
  attention_.limits_.push_back(this);
  if (time_) {
    // Only `attend` may set the alarm, since that also ends any waking that is under way.
    attention_.flag_ = 1;
  }
}

Attention::Limit::~Limit() {
  attention_.limits_.pop_back();
}

void Attention::Limit::expire() {
  expired_ = true;
  attention_.waker_.wake();
}

Attention::Shield::Shield(Attention& attention) : attention_(attention) {
  ++attention_.shields_;
}

Attention::Shield::~Shield() {
  --attention_.shields_;
  attention_.look_again_if_pending();
}

} // namespace leat::shell
