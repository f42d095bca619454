// The one style of leat source. It settles spaces, indentation, blank lines and trailing commas,
// and keeps the author's words, comments and choice of what shares a line.
#pragma once

#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "syntax/tree.hpp"

#include <expected>
#include <string>
#include <vector>

namespace leat::syntax {

/// The formatted text, or why the file must be left as it is. The result is read back, and given
/// only if it has the same tree.
std::expected<std::string, std::vector<Diagnostic>> format(const SourcePtr& file);

/// Whether two trees differ only in their positions.
bool same_tree(const Tree& left, const Tree& right);

} // namespace leat::syntax
