// `leat fmt`: rewrites scripts in the one style.
#pragma once

#include <span>
#include <string_view>

namespace leat::shell {
class Shell;
}

namespace leat::cli {

/// Takes the words after `fmt`, and gives the exit status.
int run_format(shell::Shell& shell, std::span<const std::string_view> arguments);

} // namespace leat::cli
