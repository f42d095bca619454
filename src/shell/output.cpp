#include "shell/output.hpp"

#include "shell/shell.hpp"

#include <ctime>

namespace leat::shell {

Output::Output(Shell& shell, std::shared_ptr<Sink> sink)
    : shell_(shell), sink_(std::move(sink)), capture_(dynamic_cast<CaptureSink*>(sink_.get())) {}

bool Output::is_terminal() const {
  return sink_->is_terminal();
}

// A few writes in each tick of the clock cost nothing that could be measured, and they keep a log
// up to date while the script goes on to compute.
bool Output::is_pace_slow() {
  constexpr unsigned most_in_tick = 16;
  constexpr unsigned nanosecond_bits_in_tick = 25;
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  const std::int64_t tick = (now.tv_sec * 1'000'000'000 + now.tv_nsec) >> nanosecond_bits_in_tick;
  if (tick != tick_) {
    tick_ = tick;
    messages_in_tick_ = 0;
  }
  return ++messages_in_tick_ <= most_in_tick;
}

void Output::end_message() {
  if (capture_ == nullptr &&
      (is_pace_slow() || sink_ == shell_.scope().streams.errors || is_terminal())) {
    flush();
  } else {
    commit();
  }
}

void Output::write_through(std::string_view bytes) {
  // Bytes that could not be delivered are dropped, so that the trouble is reported only once.
  try {
    if (!buffer_.empty()) {
      sink_->append(buffer_, &shell_);
      buffer_.clear();
    }
    if (bytes.size() < capacity) {
      buffer_.append(bytes);
    } else {
      sink_->append(bytes, &shell_);
    }
  } catch (const OutputClosed&) {
    buffer_.clear();
    // A cleanup must get to its end, even if nobody hears what it says.
    if (!shell_.stopping().is_shielded()) {
      throw;
    }
  } catch (const Failure&) {
    buffer_.clear();
    if (!shell_.stopping().is_shielded() || !shell_.stopping().is_stopping()) {
      throw;
    }
  } catch (...) {
    buffer_.clear();
    throw;
  }
}

} // namespace leat::shell
