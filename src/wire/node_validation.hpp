// Checks each node of a received program by itself: its datum, and the operands that it takes.
#pragma once

#include "program/builtin_signature.hpp"
#include "program/program.hpp"

namespace leat::wire {

/// Throws `Malformed`.
void validate_nodes(const program::Program& program, const program::BuiltinCatalog& builtins);

} // namespace leat::wire
