// `leat check`.
#pragma once

#include "cli/invocation.hpp"

namespace leat::shell {
class Shell;
}

namespace leat::cli {

/// Gives 2 if any file has an error. Warnings do not count.
int run_check(shell::Shell& shell, Arguments arguments);

} // namespace leat::cli
