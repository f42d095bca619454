#include "shell/pipeline/monitor.hpp"

#include "os/signals.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "shell/unwinding.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace leat::shell {

namespace {

bool is_settled(const Stage& stage) {
  return stage.settled.is_set();
}

/// Drops the bytes that are in the pipe now, and gives whether there were any.
bool discard_waiting_bytes(const os::Descriptor& read_end) {
  int waiting = 0;
  ::ioctl(read_end.get(), FIONREAD, &waiting);
  std::array<char, Output::capacity> bytes;
  for (auto left = static_cast<std::size_t>(waiting); left > 0;) {
    // Something that the reader left behind may take them first, so this must not wait.
    const iovec into{.iov_base = bytes.data(), .iov_len = std::min(left, bytes.size())};
    const ssize_t count = ::vmsplice(read_end.get(), &into, 1, SPLICE_F_NONBLOCK);
    if (count <= 0) {
      break;
    }
    left -= static_cast<std::size_t>(count);
  }
  return waiting > 0;
}

/// After `exit`, or a `ctl` clause, there is no point in waiting for a producer's next write.
bool ends_the_run(const std::exception_ptr& ending) {
  return exception_as<Exit>(ending) || exception_as<vm::Abort>(ending);
}

} // namespace

bool Monitor::start_draining() {
  close_write_ends(drains_);
  return !drains_.empty();
}

void Monitor::start_thread() {
  doorbell_ = needed_to("watch the pipeline", os::Doorbell::make());
  thread_ = start_thread_for([this] {
    run(nullptr, [this] { return is_done(); });
    done_.set();
  });
}

void Monitor::set_stop(Stage& stage, std::function<void()> stop) {
  const std::scoped_lock lock(mutex_);
  stage.stop = std::move(stop);
  if (stage.stop && (stage.was_cut_off || abandoned_for_)) {
    stage.stop();
  }
}

void Monitor::stage_returned(Stage& stage, std::exception_ptr ending) {
  stage.streams = {};
  if (stage.edge.sink) {
    stage.edge.sink->close();
  }
  const std::scoped_lock lock(mutex_);
  if (!stage.has_returned) {
    stage.has_returned = true;
    stage.ending = std::move(ending);
    doorbell_.ring();
  }
}

bool Monitor::is_done() const {
  const auto is_closed = [](const Drain& drain) { return drain.read_end() < 0; };
  return std::ranges::all_of(stages_, is_settled) &&
         (is_ending_ || std::ranges::all_of(drains_, is_closed));
}

void Monitor::wait_for_stages(Shell& shell, std::size_t end) {
  const auto earlier = stages_.first(end);
  if (!doorbell_) {
    run(&shell, [&] { return std::ranges::all_of(earlier, is_settled); });
    return;
  }
  for (const Stage& stage : earlier) {
    shell.wait(stage.settled);
  }
}

void Monitor::wait(Shell& shell) {
  if (thread_.joinable()) {
    shell.wait(done_);
    thread_.join();
  } else {
    run(&shell, [this] { return is_done(); });
  }
}

void Monitor::abandon(const std::exception_ptr& reason) noexcept {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_for_ = reason;
    doorbell_.ring();
  }
  if (!thread_.joinable()) {
    close_write_ends(drains_);
    run(nullptr, [this] { return is_done(); });
    return;
  }
  while (!done_.wait()) {
    // The monitor then wakes the stages, which lets a second signal end their cleanups.
    doorbell_.ring();
  }
  thread_.join();
}

void Monitor::run(Shell* shell, const std::function<bool()>& is_enough) {
  // The commonest pipeline is one program, which needs neither `poll` nor a descriptor to watch.
  const bool is_lone_program = shell != nullptr && stages_.size() == 1 && stages_[0].child;
  while (true) {
    try {
      if (is_lone_program && !is_ending_) {
        wait_for_lone_program(*shell);
      }
      settle_stages();
      if (is_enough()) {
        return;
      }
      poll_everything(shell);
      let_go_of_late_output();
    } catch (const Failure&) {
      trouble_ = std::current_exception();
    } catch (const std::bad_alloc&) {
      trouble_ = std::current_exception();
    } catch (const OutputClosed&) {
      trouble_ = std::current_exception();
    }
  }
}

void Monitor::wait_for_lone_program(Shell& shell) {
  if (drains_.size() > 1 || trouble_ || !std::ranges::all_of(drains_, &Drain::must_reach_end)) {
    return;
  }
  while (!drains_.empty() && drains_[0].read_end() >= 0) {
    drains_[0].pump();
    shell.poll();
  }
  stages_[0].child->wait(shell);
}

void Monitor::poll_everything(Shell* shell) {
  constexpr int milliseconds_between_looks = 5;
  int timeout = end_of_patience_ ? milliseconds_between_looks : -1;
  polled_.clear();
  const auto watch = [&](int descriptor) {
    polled_.push_back({.fd = descriptor, .events = POLLIN});
  };
  for (const Drain& drain : drains_) {
    watch(trouble_ ? -1 : drain.read_end());
  }
  watch(doorbell_.descriptor());
  for (Stage& stage : stages_) {
    if (is_settled(stage)) {
      continue;
    }
    if (stage.child) {
      watch(stage.child->exit_descriptor());
      timeout = polled_.back().fd < 0 ? milliseconds_between_looks : timeout;
    }
    // Once its writers have gone, a pipe would be readable for ever.
    if (stage.edge.is_watched && !os::has_hung_up(stage.edge.read_end.get())) {
      watch(stage.edge.read_end.get());
    }
  }
  // The kernel refuses a list that is longer than the limit on descriptors.
  if (::poll(polled_.data(), polled_.size(), timeout) < 0 && errno != EINTR) {
    ::poll(nullptr, 0, milliseconds_between_looks);
  }
  if (polled_[drains_.size()].revents != 0) {
    doorbell_.answer();
  }
  for (std::size_t position = 0; position < drains_.size(); ++position) {
    if (polled_[position].revents != 0) {
      drains_[position].pump();
    }
  }
  if (shell != nullptr) {
    shell->poll();
  }
}

void Monitor::let_go_of_late_output() {
  if (end_of_patience_ && os::Clock::now() >= *end_of_patience_) {
    for (Drain& drain : drains_) {
      drain.let_go();
    }
  }
}

bool Monitor::has_ended(Stage& stage) {
  if (stage.child) {
    return stage.child->try_wait().has_value();
  }
  const std::scoped_lock lock(mutex_);
  return stage.has_returned;
}

// From left to right, so that a producer that is seen to end together with its reader has not
// written late.
void Monitor::settle_stages() {
  std::unique_lock lock(mutex_);
  const std::exception_ptr reason = abandoned_for_ ? abandoned_for_ : trouble_;
  lock.unlock();
  if (reason) {
    is_ending_ = true;
    end_stages(stages_, reason);
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t position = 0; position < stages_.size(); ++position) {
      if (!is_settled(stages_[position]) && settle(position)) {
        changed = true;
      }
    }
  }
  if (!end_of_patience_ && std::ranges::all_of(stages_, is_settled) &&
      std::ranges::none_of(drains_, &Drain::must_reach_end)) {
    constexpr std::chrono::milliseconds patience(250);
    end_of_patience_ = os::Clock::now() + patience;
  }
}

bool Monitor::settle(std::size_t position) {
  Stage& stage = stages_[position];
  // A write may come just before the end, so the pipe is looked at second.
  const bool ended = has_ended(stage);
  if (stage.edge.is_watched && discard_waiting_bytes(stage.edge.read_end)) {
    cut_off(stage);
  }
  if (!ended && !(stage.child && stage.child->is_reaped())) {
    return false;
  }
  if (stage.edge.is_watched) {
    stage.edge.read_end.close();
  }
  if (position > 0) {
    reader_finished(stages_[position - 1]);
  }
  if (ends_the_run(stage.ending)) {
    end_stages(stages_.first(position), stage.ending);
  }
  stage.settled.set();
  return true;
}

void Monitor::reader_finished(Stage& producer) {
  if (is_settled(producer)) {
    producer.edge.read_end.close();
  } else if (producer.edge.sink) {
    discard_waiting_bytes(producer.edge.read_end);
    producer.edge.is_watched = true;
    producer.edge.sink->lose_reader();
  }
}

void Monitor::cut_off(Stage& stage) {
  {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(stage.was_cut_off, true) && stage.stop) {
      stage.stop();
    }
  }
  if (stage.child && !stage.child->is_reaped()) {
    stage.child->cut_off(std::move(stage.edge.read_end));
  }
}

void Monitor::end_stages(std::span<Stage> stages, const std::exception_ptr& reason) {
  std::vector<Child*> children;
  for (Stage& stage : stages) {
    if (is_settled(stage)) {
      continue;
    }
    const std::scoped_lock lock(mutex_);
    stage.was_cut_off = true;
    if (stage.stop) {
      stage.stop();
    }
    if (stage.child) {
      children.push_back(&*stage.child);
    }
  }
  // Ctrl-C has reached the programs already, and one may outlive it, as an editor does. Another
  // signal still ends them.
  const auto interrupt = exception_as<Interrupted>(reason);
  const os::Interrupts latest = os::interrupts();
  if (!interrupt || !interrupt->from_terminal || (latest.count > 0 && !latest.from_terminal)) {
    Child::end_all(children, interrupt && !interrupt->from_terminal ? interrupt->signal : 0);
  }
}

} // namespace leat::shell
