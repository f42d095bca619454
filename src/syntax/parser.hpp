// The parser. It always returns a tree: what it cannot read becomes an error node.
#pragma once

#include "base/source.hpp"
#include "syntax/tree.hpp"

#include <string>

namespace leat::syntax {

struct ParseOptions {
  /// Whether a statement may end with `&`, as at the prompt.
  bool background_jobs = false;
  /// The tree of the text before an edit, parsed with the same options. It only saves time.
  const Tree* earlier = nullptr;
};

Tree parse(SourcePtr file, ParseOptions options = {});

/// The `##` lines directly above a `let`, without their marks.
std::string documentation(const Tree& tree, NodeId let);

} // namespace leat::syntax
