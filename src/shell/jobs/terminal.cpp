#include "shell/jobs/terminal.hpp"

#include "shell/system.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iterator>

namespace leat::shell {
namespace {

/// Standard input may be open for reading only, and its other users may make it non-blocking, so
/// the device is opened anew where that is allowed.
os::Descriptor open_input_device() {
  os::Descriptor device(
      ::open(os::descriptor_path(STDIN_FILENO).c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  return device ? std::move(device) : needed_to("open the terminal", os::duplicate(STDIN_FILENO));
}

} // namespace

Terminal::Terminal() : device_(open_input_device()) {
  // From the background, this stops the process until it is brought forward.
  ::tcdrain(descriptor());
  first_owner_ = owner();
  found_ = modes();
  usual_ = found_;
  usual_.c_lflag |= ICANON | ECHO | ISIG;
  usual_.c_iflag |= ICRNL;
  usual_.c_oflag |= OPOST | ONLCR;

  sigset_t background_write{};
  ::sigemptyset(&background_write);
  ::sigaddset(&background_write, SIGTTOU);
  ::pthread_sigmask(SIG_BLOCK, &background_write, nullptr);
  if (first_owner_ == ::getpgrp()) {
    ::setpgid(0, 0);
    take_back();
  }
}

Terminal::~Terminal() {
  set_modes(found_);
  give_to(first_owner_);
}

pid_t Terminal::owner() const {
  return ::tcgetpgrp(descriptor());
}

void Terminal::give_to(pid_t group) const {
  ::tcsetpgrp(descriptor(), group);
}

void Terminal::take_back() const {
  give_to(::getpgrp());
}

termios Terminal::modes() const {
  termios modes = usual_;
  ::tcgetattr(descriptor(), &modes);
  return modes;
}

void Terminal::set_modes(const termios& modes) const {
  ::tcsetattr(descriptor(), TCSANOW, &modes);
}

/// Enter is still turned into a line feed, for the sake of lines typed ahead of their program.
termios Terminal::key_modes(bool signals) const {
  termios modes = usual_;
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | IEXTEN | (signals ? 0 : ISIG));
  modes.c_iflag &= ~static_cast<tcflag_t>(IXON);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  return modes;
}

void Terminal::keep_key_settings(const termios& changed) {
  std::ranges::copy(changed.c_cc, std::begin(usual_.c_cc));
  usual_.c_iflag = (usual_.c_iflag & ~static_cast<tcflag_t>(IXON)) | (changed.c_iflag & IXON);
}

void Terminal::restore() const {
  set_modes(usual_);
  ::fcntl(STDIN_FILENO, F_SETFL, ::fcntl(STDIN_FILENO, F_GETFL) & ~O_NONBLOCK);
}

void Terminal::write(std::string_view bytes) const {
  // A terminal that has gone is noticed at the next read.
  static_cast<void>(os::write_all(descriptor(), bytes));
}

} // namespace leat::shell
