// Decides what kind of word the cursor ends, and gathers its candidates.
#pragma once

#include "repl/advice/surroundings.hpp"
#include "repl/completion/candidate.hpp"

#include <string_view>

namespace leat::repl {

/// The text is all that stands before the cursor.
Completions complete_at_end(const Surroundings& surroundings, std::string_view text);

} // namespace leat::repl
