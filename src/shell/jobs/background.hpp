// A trailing `&`.
#pragma once

#include "base/source.hpp"
#include "value/value.hpp"

namespace leat::shell {

class JobTable;
class Shell;

/// Throws a `Failure` where there is no prompt.
JobTable& jobs_of(Shell& shell);

/// Starts the block as a job, on a snapshot of the scope. The location is the statement's.
Value run_in_background(Shell& shell, Value block, const Location& location);

} // namespace leat::shell
