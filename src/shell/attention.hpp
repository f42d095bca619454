// Decides when one thread's run must stop: signals, cancellation, and limits on parts of the run.
#pragma once

#include "os/waker.hpp"
#include "shell/stop.hpp"

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

namespace leat::shell {

class Attention {
public:
  Attention(std::atomic<int>& flag, std::shared_ptr<Cancellation> cancellation);
  Attention(const Attention&) = delete;
  Attention& operator=(const Attention&) = delete;
  ~Attention();

  /// Makes this the thread that the process's signals wake.
  void take_signals();

  bool takes_signals() const { return takes_signals_; }

  /// Throws each reason to stop once, so that the cleanups that follow can run.
  void attend();

  /// Takes back something that `attend` threw where it could not be passed on.
  void put_back(const std::exception_ptr& reason);

  /// While it lives, the thread throws `Expired` with its address at the given time, or once
  /// another thread has called `expire`.
  class Limit {
  public:
    explicit Limit(Attention& attention, std::optional<os::Clock::time_point> time = {});
    Limit(const Limit&) = delete;
    Limit& operator=(const Limit&) = delete;
    ~Limit();

    void expire();

  private:
    friend class Attention;

    Attention& attention_;
    std::optional<os::Clock::time_point> time_;
    std::atomic<bool> expired_ = false;
    unsigned shields_;
    bool thrown_ = false;
  };

  /// While it lives, a cancellation or a first interrupt waits. A second interrupt does not.
  class Shield {
  public:
    explicit Shield(Attention& attention);
    Shield(const Shield&) = delete;
    Shield& operator=(const Shield&) = delete;
    ~Shield();

  private:
    Attention& attention_;
  };

  bool is_shielded() const { return shields_ > 0; }

  /// Whether it has thrown a cancellation or an interrupt.
  bool is_stopping() const { return is_stopping_; }

  /// Forgets that, for a shell that goes on to run something else.
  void resume() { is_stopping_ = false; }

private:
  void collect();
  void rest();
  void look_again_if_pending();
  void throw_expired_limit();

  std::atomic<int>& flag_;
  os::Waker waker_;
  std::shared_ptr<Cancellation> cancellation_;
  std::vector<Limit*> limits_;
  std::optional<Interrupted> interrupt_;
  bool cancelled_ = false;
  os::Clock::time_point latest_signal_time_;
  unsigned interrupts_seen_;
  unsigned interrupts_waiting_ = 0;
  unsigned shields_ = 0;
  bool is_stopping_ = false;
  bool takes_signals_ = false;
};

} // namespace leat::shell
