// What the editor says about a name.
#pragma once

#include "lsp/names.hpp"

#include <string>

namespace leat::shell {
class Shell;
}

namespace leat::vm {
struct Builtin;
}

namespace leat::lsp {

/// Markdown, or empty if nothing is known.
std::string describe_mention(const shell::Shell& shell, const Analysis& analysis,
                             const Mention& mention);

/// Its summary and example, as Markdown.
std::string describe_builtin(const vm::Builtin& builtin);

/// The node's type as a user would read it, or empty if it is not known.
std::string type_text(const Analysis& analysis, Cursor cursor);

/// The `##` lines above the statement that makes a definition.
std::string documentation_of(const Analysis& analysis, Cursor definition);

} // namespace leat::lsp
