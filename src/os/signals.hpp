// The signals that end a shell. Their handlers only note them and wake a thread.
#pragma once

#include "os/waker.hpp"

#include <string>

namespace leat::os {

/// Makes a broken pipe or an oversized file an error of the write, and children's statuses
/// readable whatever the parent ignored. Programs still start with the usual dispositions.
void prepare_signals();

/// Starts noting SIGINT, SIGTERM and SIGHUP. One that was ignored, as under `nohup`, stays so.
void catch_interrupts();

/// Names the thread to wake at each one, or none, and gives the one named before.
Waker* wake_on_interrupts(Waker* waker);

struct Interrupts {
  /// How many have arrived. The other fields describe the latest.
  unsigned count = 0;
  int signal = 0;
  /// It was typed, so the whole foreground process group has it too.
  bool from_terminal = false;
};

Interrupts interrupts();

/// Ends the process in a way that shows its parent the signal.
[[noreturn]] void die_of(int signal);

/// Such as `SIGTERM`.
std::string signal_name(int signal);

} // namespace leat::os
