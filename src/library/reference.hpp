// The library's entries as text: for `help`, and as the page docs/library.md.
#pragma once

#include <string>
#include <string_view>

namespace leat::library {

/// For a builtin's name, its entry. For a topic, a line on each of its builtins. For no name, all
/// the names by topic. Any other name is a `Failure` that suggests some.
std::string help_text(std::string_view name);

/// Every entry, in Markdown.
std::string reference_page();

} // namespace leat::library
