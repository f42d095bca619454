// How a run ended, as data, and what a host then tells the user.
#pragma once

#include "base/diagnostic.hpp"
#include "shell/stop.hpp"
#include "types/scheme.hpp"
#include "value/failure.hpp"
#include "value/value.hpp"

#include <functional>
#include <variant>
#include <vector>

namespace leat::shell {

class Shell;

struct Finished {
  Value value;
  /// Only of a `command` or `session` unit.
  types::Scheme type;
};

/// Nothing ran.
struct Refused {
  std::vector<Diagnostic> diagnostics;
};

using Outcome =
    std::variant<Finished, Refused, Failure, Exit, Interrupted, Cancelled, OutputClosed>;

/// Runs the body and flushes the shell. It lets only a fault in leat itself escape.
Outcome outcome_of(Shell& shell, const std::function<Value()>& body);

/// 0, 2 for a refusal, a failure's or exit's own, or 128 more than a signal.
int exit_status(const Outcome& outcome);

/// Writes to the shell's error stream, in colour on a terminal, and throws nothing.
void report(Shell& shell, const Diagnostic& diagnostic);

/// Reports a refusal's or a failure's diagnostics, and nothing for any other outcome.
void report(Shell& shell, const Outcome& outcome);

/// Writes a unit's value to the shell's output, unless it is `()`: text as it is, and other data as
/// JSON, or as a table on a terminal. Anything else is shown by its type.
void show(Shell& shell, const Finished& finished);

} // namespace leat::shell
