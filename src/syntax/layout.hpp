// The formatter's view of a file: its tokens, each with the part that it plays in the layout.
#pragma once

#include "syntax/tokens.hpp"
#include "syntax/tree.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace leat::syntax {

/// What a token asks of the gap on one side. Of two wishes, the later in this list is granted.
enum class Gap : std::uint8_t { as_written, space, none };

struct LayoutItem {
  std::string_view text;
  TokenKind kind = TokenKind::word;
  Gap before = Gap::as_written;
  Gap after = Gap::as_written;

  /// What the source has before it.
  bool touches = false;
  bool continued = false;
  std::uint32_t line_ends = 0;

  /// The lines between an opener and its closer are indented. `handle` and `with` are such a pair.
  bool opens = false;
  bool closes = false;
  /// It starts a statement, a clause or an item, so a line that it starts is not a continuation.
  bool leads = false;

  bool is_comment() const { return kind == TokenKind::comment; }

  bool is_punctuation(std::string_view spelling) const {
    return kind == TokenKind::punctuation && text == spelling;
  }
};

/// For a tree without errors. Needless `;` and `,` are gone, and a block or collection that has a
/// line break of its own has one after its opener and before its closer too.
std::vector<LayoutItem> lay_out(const Tree& tree);

} // namespace leat::syntax
