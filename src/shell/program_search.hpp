// Finds programs on a scope's PATH.
#pragma once

#include "shell/scope.hpp"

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

} // namespace leat::shell
