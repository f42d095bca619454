// Takes on the environment that a POSIX shell script sets up.
#pragma once

#include <string_view>

namespace leat::shell {

class Shell;

/// Sources the file in `sh`, whose output goes to the error stream, and copies what changed.
void source_environment(Shell& shell, std::string_view path);

} // namespace leat::shell
