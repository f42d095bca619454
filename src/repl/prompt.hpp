// The interactive shell, on a terminal.
#pragma once

#include "shell/session.hpp"
#include "shell/shell.hpp"

namespace leat::repl {

struct Options {
  /// Take on the variables that `/etc/profile` and `~/.profile` export.
  bool login = false;
};

/// Runs entries from the terminal on standard input until the user leaves, and then ends the
/// session, which must be `interactive`. No other thread may exist yet.
shell::Outcome run_prompt(shell::Shell& shell, Options options);

} // namespace leat::repl
