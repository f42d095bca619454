// `leat -i` without a terminal.
#pragma once

#include "shell/outcome.hpp"

namespace leat::cli {

/// Runs each complete input as one unit, until the input ends or a unit ends the session. The
/// session owns the input, so the units find theirs empty.
shell::Outcome run_piped_session(shell::Shell& shell);

} // namespace leat::cli
