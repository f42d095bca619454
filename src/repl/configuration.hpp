// Where a user's files lie, and what a prompt does until they say otherwise.
#pragma once

#include "repl/display/picture.hpp"
#include "repl/line_reader.hpp"
#include "shell/scope.hpp"

#include <string>
#include <vector>

namespace leat::repl {

/// Each is empty if the environment names no place for it.
std::string rc_path(const shell::Context& context);
std::string history_path(const shell::Context& context);
std::string cell_folder(const shell::Context& context);

/// A statement for each of the POSIX login files that exist.
std::vector<std::string> login_statements(const shell::Context& context);

Abilities terminal_abilities(const shell::Context& context);

/// The folder, and the last status unless it was 0.
Picture default_prompt(const shell::Context& context, int status, WindowSize window);

} // namespace leat::repl
