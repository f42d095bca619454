// Colours and emphasis for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace leat::shell {
class Shell;
}

namespace leat::library {

/// Whether what the shell writes now is bound for a terminal. `NO_COLOR` and `FORCE_COLOR` overrule
/// that.
bool wants_colour(shell::Shell& shell);

/// The text in a style such as `bold red`, if colour is wanted. An unknown style is a `Failure`.
std::string in_style(shell::Shell& shell, std::string_view style, std::string_view text);

} // namespace leat::library
