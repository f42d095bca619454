// Finds programs on a scope's PATH, and says what to do when one is not there.
#pragma once

#include "program/builtin_signature.hpp"
#include "shell/scope.hpp"
#include "value/failure.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

/// The path to run, maybe relative to the folder. A name with a `/` is its own. A file that cannot
/// be run is given only if there is no other.
std::optional<std::string> find_program(const Context& context, std::string_view name);

/// The names of the files in the folders of PATH, sorted.
std::vector<std::string> program_names(const Context& context);

/// It suggests a near library name or program, or the leat spelling of another shell's builtin.
Failure program_not_found(const Context& context, const program::BuiltinCatalog& builtins,
                          std::string_view name);

} // namespace leat::shell
