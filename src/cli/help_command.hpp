// `leat help`.
#pragma once

#include "cli/invocation.hpp"

namespace leat::shell {
class Shell;
}

namespace leat::cli {

/// Describes the named builtins or topics. With `--markdown` it prints the page docs/library.md.
int run_help(shell::Shell& shell, Arguments arguments);

} // namespace leat::cli
