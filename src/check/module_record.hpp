// Builds the type of the record that `use` gives for a module.
#pragma once

#include "check/generation.hpp"

namespace leat::check {

/// Call it once the module's bodies are checked.
void describe_module(Generation& generation, FileId module);

} // namespace leat::check
