// The line on a terminal's standard error that says how far a long `par` has got.
#pragma once

#include "os/waker.hpp"

#include <cstddef>
#include <optional>

namespace leat::shell {

class Shell;

class ProgressLine {
public:
  ProgressLine(Shell& shell, std::size_t total);

  /// Draws the line, once the work has lasted long enough for anyone to wonder.
  void show(std::size_t done);

  /// To be called before anything else is written, and at the end.
  void hide();

  /// The line would be drawn over output that stopped short of a line end.
  void allow(bool is_allowed) { is_allowed_ = is_allowed; }

private:
  Shell& shell_;
  std::size_t total_;
  bool on_terminal_;
  bool is_allowed_ = true;
  os::Clock::time_point first_showing_;
  std::optional<std::size_t> shown_;
};

} // namespace leat::shell
