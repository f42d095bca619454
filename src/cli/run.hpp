// Runs a script, a `-c` text or a session.
#pragma once

#include "cli/invocation.hpp"
#include "shell/outcome.hpp"

#include <string>
#include <vector>

namespace leat::cli {

/// The interactive host, which this layer does not know.
struct Prompt {
  shell::Outcome (*run)(shell::Shell& shell, bool login);
  std::vector<std::string> (*login_statements)(const shell::Shell& shell);
};

/// Gives the exit status, unless the process is to die of a signal.
int run(const Invocation& invocation, const Prompt& prompt);

/// Runs a subcommand with a shell on the standard streams.
int run_with_shell(int (*subcommand)(shell::Shell&, Arguments), Arguments arguments);

} // namespace leat::cli
