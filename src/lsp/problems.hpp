// A document's diagnostics, each put where the editor can show it.
#pragma once

#include "base/diagnostic.hpp"
#include "lsp/analysis.hpp"

#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::lsp {

/// The checker's diagnostics, and warnings about programs that are not on `PATH`. Each has a first
/// label with a file. One that lies in a module is followed by an echo in the main file.
std::vector<Diagnostic> find_problems(const shell::Shell& shell, const Analysis& analysis);

} // namespace leat::lsp
