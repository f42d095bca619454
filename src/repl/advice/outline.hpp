// The tokens of a half-typed text, and what is still open at its end.
#pragma once

#include "base/source.hpp"
#include "syntax/tokens.hpp"
#include "syntax/tree.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

SourcePtr entry_source(std::string_view text);

syntax::Tree parse_entry(std::string_view text);

struct Outline {
  explicit Outline(std::string_view text);

  /// The quote that the text ends inside, or 0.
  char open_quote() const;

  SourcePtr source;
  std::vector<syntax::Token> tokens;
  /// The quotes and brackets that would finish the text, in the order that they are due.
  std::string closers;
};

/// Whether the byte can stand in a name, after its first.
bool is_name_byte(char byte);

} // namespace leat::repl
