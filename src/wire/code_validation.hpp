// Checks that a received program is a tree of well-formed nodes, whose every name is in scope.
#pragma once

#include "program/builtin_signature.hpp"
#include "program/program.hpp"

namespace leat::wire {

/// Throws `Malformed`.
void validate_code(const program::Program& program, const program::BuiltinCatalog& builtins);

} // namespace leat::wire
