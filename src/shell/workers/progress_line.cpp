#include "shell/workers/progress_line.hpp"

#include "shell/shell.hpp"

#include <fmt/core.h>

#include <chrono>

namespace leat::shell {

ProgressLine::ProgressLine(Shell& shell, std::size_t total)
    : shell_(shell), total_(total), on_terminal_(shell.scope().streams.errors->is_terminal() &&
                                                 shell.context().variable("TERM") != "dumb"),
      first_showing_(os::Clock::now() + std::chrono::seconds(1)) {}

void ProgressLine::show(std::size_t done) {
  // It is drawn again only when it changes, so that it leaves a password prompt alone.
  if (!on_terminal_ || !is_allowed_ || shown_ == done || os::Clock::now() < first_showing_) {
    return;
  }
  shown_ = done;
  Output& errors = shell_.errors();
  errors.write(fmt::format("\rpar: {}/{} done\x1b[K", done, total_));
  errors.end_message();
}

void ProgressLine::hide() {
  if (shown_) {
    shown_.reset();
    Output& errors = shell_.errors();
    errors.write("\r\x1b[K");
    errors.end_message();
  }
}

} // namespace leat::shell
