// What each stretch of the source is, for highlighting. The parser itself reports the tokens, so
// colours never disagree with meaning.
#pragma once

#include "base/source.hpp"

#include <cstdint>
#include <vector>

namespace leat::syntax {

enum class TokenKind : std::uint8_t {
  comment,
  /// `let`, `if`, `handle`, `with` and the like, where they are keywords.
  keyword,
  /// A statement's bare first word: a binding, a library name or a program.
  command,
  /// Bare text anywhere else.
  word,
  /// Quoted text with its quotes. Splices inside it are tokens of their own.
  string,
  /// An escape in double quotes.
  escape,
  number,
  /// `true`, `false` and `()`.
  constant,
  /// `$name` with its `$`, or a bare name in an expression.
  variable,
  /// A name that a pattern binds, or the `NAME` of `NAME=value`.
  binding,
  /// A field, a member or an operation.
  label,
  tag,
  type,
  /// `|`, `?`, `&&`, `||`, `??`, `=`, `...`, `!`, `^`, arithmetic and comparison.
  symbol,
  redirect,
  /// A bare `*`, `**` or leading `~`, and the braces and commas of `{a,b}`.
  wildcard,
  /// Brackets, `$[`, `,`, `:`, `;` and the bars around parameters.
  punctuation,
};

struct Token {
  TokenKind kind = TokenKind::word;
  Span span;
};

/// In order, never empty and never overlapping. Space is left out, and so is the rest of a line
/// after a syntax error. An unclosed quote is a string to the end of the text.
std::vector<Token> tokenize(SourcePtr file);

} // namespace leat::syntax
