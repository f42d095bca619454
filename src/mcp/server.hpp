// `leat mcp`: a front end that gives a coding agent typed, confined sessions, each in an engine.
#pragma once

#include "vm/builtin.hpp"

#include <span>
#include <string_view>

namespace leat::mcp {

/// Takes the words after `mcp`, serves the standard streams, and gives the exit status.
int serve(const vm::BuiltinTable& builtins, std::span<const std::string_view> arguments);

} // namespace leat::mcp
