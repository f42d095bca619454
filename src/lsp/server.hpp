// `leat lsp`: the language server.
#pragma once

#include <span>
#include <string_view>

namespace leat::shell {
class Shell;
}

namespace leat::lsp {

/// Serves one editor on the standard streams, and gives the exit status.
int serve(shell::Shell& shell, std::span<const std::string_view> arguments);

} // namespace leat::lsp
