// The terminal that a prompt runs on: its modes, and which process group it belongs to.
#pragma once

#include "os/descriptor.hpp"

#include <sys/types.h>
#include <termios.h>

#include <string_view>

namespace leat::shell {

/// It is the standard input's. Without a controlling terminal, no group can be given it.
class Terminal {
public:
  /// Waits until this process is in the foreground, then takes the terminal for a group of its own.
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Leaves the terminal as it was found.
  ~Terminal();

  int descriptor() const { return device_.get(); }

  pid_t owner() const;
  void give_to(pid_t group) const;
  void take_back() const;

  termios modes() const;
  void set_modes(const termios& modes) const;

  /// What programs start with.
  const termios& usual_modes() const { return usual_; }

  /// Keys arrive one by one and unechoed. With `signals`, Ctrl-C and Ctrl-Z still send theirs.
  termios key_modes(bool signals) const;

  /// Makes what `stty` has changed usual, as far as it concerns keys: never echo or line editing.
  void keep_key_settings(const termios& changed);

  /// Undoes whatever a program may have left in the modes and the descriptor's flags.
  void restore() const;

  void write(std::string_view bytes) const;

private:
  os::Descriptor device_;
  termios found_{};
  termios usual_{};
  pid_t first_owner_ = -1;
};

} // namespace leat::shell
