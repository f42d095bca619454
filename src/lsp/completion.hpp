// What may be typed at a place.
#pragma once

#include "lsp/workspace.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace leat::lsp {

/// The values are the protocol's.
enum class CompletionKind : std::uint8_t {
  method = 2,
  function = 3,
  field = 5,
  variable = 6,
  interface = 8,
  keyword = 14,
  file = 17,
  structure = 22,
};

struct Completion {
  std::string label;
  CompletionKind kind = CompletionKind::variable;
  std::string detail;
  /// Markdown.
  std::string documentation;
  /// What to write, if that is not the label.
  std::string spelling;
};

struct Completions {
  /// The part of the name that is already typed, which an item replaces.
  Span typed;
  /// The nearest in scope come first. The editor narrows them down, except that only the programs
  /// which start with the typed part are listed.
  std::vector<Completion> items;
};

Completions complete(Workspace& workspace, Document& document, std::uint32_t offset);

} // namespace leat::lsp
