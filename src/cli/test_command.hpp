// `leat test`.
#pragma once

#include "cli/invocation.hpp"

namespace leat::shell {
class Shell;
}

namespace leat::cli {

/// Gives 0 if there were tests and all passed, 2 if a file was refused, and otherwise 1.
int run_tests(shell::Shell& shell, Arguments arguments);

} // namespace leat::cli
