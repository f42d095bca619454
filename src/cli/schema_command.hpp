// `leat schema`: what a script expects of its input, as JSON Schema.
#pragma once

#include <span>
#include <string_view>

namespace leat::shell {
class Shell;
}

namespace leat::cli {

/// Takes the words after `schema`, and gives the exit status.
int run_schema(shell::Shell& shell, std::span<const std::string_view> arguments);

} // namespace leat::cli
