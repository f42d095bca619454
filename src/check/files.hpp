// Opens a generation: parses the unit and its modules, and settles names and declarations.
#pragma once

#include "check/checker.hpp"
#include "check/generation.hpp"

#include <vector>

namespace leat::check {

/// Fills in the files and lays out the bodies, of which none is checked yet.
void load_files(const Request& request, const program::BuiltinCatalog& builtins,
                Generation& generation, std::vector<Diagnostic>& diagnostics);

} // namespace leat::check
