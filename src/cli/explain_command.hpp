// `leat explain`.
#pragma once

#include "cli/invocation.hpp"

namespace leat::cli {

/// Describes the given error codes. With none it prints them all, as the page docs/errors.md.
int run_explain(Arguments arguments);

} // namespace leat::cli
