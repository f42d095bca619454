// Runs stages that are joined by pipes, or one stage alone.
#pragma once

#include "shell/pipeline/stage.hpp"
#include "value/value.hpp"

#include <vector>

namespace leat::shell {

/// Gives the last stage's value, or throws the leftmost failure.
Value run_pipeline(Shell& shell, std::vector<StageRequest> requests);

/// Runs one program, or the command handler that stands in for it, on the scope's streams.
void run_command(Shell& shell, std::vector<std::string> words, program::StageKind kind);

/// `exec`. While the shell has work left, such as a cleanup, it stays until the program has ended,
/// and then exits with that one's status.
[[noreturn]] void hand_over(Shell& shell, std::vector<std::string> words);

} // namespace leat::shell
