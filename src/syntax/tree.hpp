// The syntax tree: one flat array of nodes. Each kind's comment gives its children in order.
#pragma once

#include "base/diagnostic.hpp"
#include "base/id.hpp"
#include "base/source.hpp"

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::syntax {

using NodeId = Id<struct NodeTag>;

enum class Kind : std::uint8_t {
  /// Stands for a statement, word, pattern or type that could not be read. No children.
  error,
  /// Fills the place of an optional child that was not written.
  omitted,
  /// A name that is neither a variable nor a binding: a field, a member, a type, an operation.
  label,

  // Statements. Every value below may also stand as a statement.

  /// statement...
  statements,
  /// pattern, statement
  let,
  /// label, type. Only at the top level.
  type_declaration,
  /// label, operation... Only at the top level.
  effect_declaration,
  /// label, type, type...: at least one parameter, then the result. Marked when `ctl`.
  operation,
  /// Two or more stages.
  pipeline,
  /// left, right. The text is `?` or `||`.
  fallback,
  /// left, right: `&&`.
  conjunction,
  /// statement: a trailing `&`, at the prompt only.
  background,
  /// statement, (assignment | redirect)...: one stage with `NAME=value` or redirects.
  decorated,
  /// word. The text is the variable's name.
  assignment,
  /// word, or nothing for `2>&1` and `>&2`. The text is the operator.
  redirect,
  /// head, argument... The head is a command_name, dotted_name, program_name or, with at least
  /// one argument, any value. A `word` head (`$dir/tool`, `~/bin/x`) is a program's path, and
  /// needs no argument. An argument is a value or a spread.
  call,
  /// A bare first word: a binding, a library name or a program. The text is the name.
  command_name,
  /// command_name, label...: a bare first word `a.b.c`. The text is the whole word, which names
  /// a program unless the script binds `a`.
  dotted_name,
  /// value: `^name`, `^$name`, or a bare first word that holds a `/`.
  program_name,
  /// (condition, block)..., then a last block if there is an `else`. A condition is a value or a
  /// call.
  conditional,
  /// value, arm...
  case_of,
  /// key, value. The key is a childless tag, a text, an integer, a boolean or a wildcard_pattern.
  arm,
  /// statement or omitted
  return_value,
  /// body, label (the effect, as `Net` or `m.Net`), initial value or omitted, name_pattern,
  /// clause... A body, here and in a clause, is an expression or a `statements`.
  handle,
  /// label, parameters, body. `op()` has one wildcard parameter.
  clause,
  /// value or omitted, new parameter or omitted
  resume,

  // Values.

  /// The text, with escapes decoded. Marked when written bare.
  text,
  /// The text is a decimal spelling that fits 64 bits, with its sign.
  integer,
  /// The text is a spelling that `std::from_chars` reads as a finite number.
  floating,
  /// The text is `true` or `false`.
  boolean,
  unit,
  /// `$name`, or a bare name in an expression (`param` too). The text is the name.
  variable,
  /// piece...: a double-quoted text with splices.
  interpolation,
  /// piece...: unquoted pieces that touch, or any word with a home, wildcard or alternatives.
  word,
  /// A word's leading `~`, or one after the `=` or a `:` of an assignment or an `export`.
  home,
  /// A piece: bare `*` or `**`, which is its text. In a word that starts with `-` it is plain text.
  wildcard,
  /// word...: a piece `{a,b}`, with one child of kind `word`, maybe empty, for each choice.
  alternatives,
  /// value: `...$xs`.
  spread,
  /// value, key. A bare or single-quoted key is a label, a numeral an integer, and any other key
  /// is computed.
  index,
  /// index: `$r[a][b]?`.
  optional,
  /// value, default: `??`, which groups to the right.
  defaulted,
  /// value: `!$b`, or `!{ … }` with a block.
  force,
  /// (value | spread)... Also `[]`, and `[...$a, ...$b]` whatever the spreads hold.
  list,
  /// (entry | spread)..., with at least one entry, whose keys are all labels.
  record,
  /// (entry | spread)...: `[:]`, or at least one double-quoted or computed key. Other keys are
  /// labels.
  map,
  /// key, value
  entry,
  /// The payload, if there is one. The text is the tag without its backquote.
  tag,
  /// parameters, statements
  block,
  /// pattern...
  parameters,

  // Expressions. Parentheses leave no node.

  /// expression: `$[…]`.
  expression,
  /// left, right. The text is the operator.
  binary,
  /// operand. The text is `-` or `not`. A negated numeral is a numeral.
  unary,
  /// function, argument...: `f(a, b)`, and `f()` with none.
  application,
  /// value, label: `a.b`.
  member,

  // Patterns.

  /// The text is the name.
  name_pattern,
  wildcard_pattern,
  /// pattern..., of which the last may be a rest_pattern.
  list_pattern,
  /// name_pattern or wildcard_pattern: `...rest`.
  rest_pattern,
  /// entry..., each a label and a pattern.
  record_pattern,
  /// pattern, type
  typed_pattern,

  // Types.

  /// The argument of `Map` or `Handle`, if there is one. The text is the name; `()` is `Unit`.
  named_type,
  /// type
  list_type,
  /// field_type... Marked when it ends with `...`.
  record_type,
  /// field_type... Marked when it ends with `...`.
  variant_type,
  /// The type, which a tag may lack. The text is the field or tag. Marked when written `name?:`.
  field_type,
  /// type...: the parameters, if any, then the result.
  block_type,
};

struct Node {
  Kind kind = Kind::error;
  /// One bit whose meaning each kind gives.
  bool marked = false;
  /// The length of the longest path down from it.
  std::uint16_t height = 0;
  Span span;
  /// Points into the source file or the tree's own store.
  std::string_view text;
  std::uint32_t first_child = 0;
  std::uint32_t child_count = 0;
};

/// The nodes of a top-level statement are exactly `first` to `root`, and the same text always
/// gives the same nodes in the same order. So `id - first` names a node without a position.
struct TopStatement {
  NodeId first;
  NodeId root;
  /// Whether a syntax error lies inside it.
  bool damaged = false;
  /// Whether text beyond the next statement had a say in whether it is accepted.
  bool reads_far = false;
};

/// Children come before their parent, and no path from the root is longer than a small multiple
/// of the nesting limit, so a walk may recurse.
struct Tree {
  SourcePtr file;
  Table<NodeId, Node> nodes;
  std::vector<NodeId> child_ids;
  /// Texts that differ from their spelling in the source.
  std::deque<std::string> decoded_texts;
  /// A `statements` node, whose children are the roots of `top_statements`.
  NodeId root;
  std::vector<TopStatement> top_statements;
  std::vector<Span> comments;
  std::vector<Diagnostic> diagnostics;
  /// Whether the text ended inside a construct that more lines could finish.
  bool incomplete = false;

  const Node& operator[](NodeId id) const { return nodes[id]; }

  std::span<const NodeId> children(NodeId id) const {
    return std::span(child_ids).subspan(nodes[id].first_child, nodes[id].child_count);
  }

  NodeId child(NodeId id, std::size_t position) const { return children(id)[position]; }
};

} // namespace leat::syntax
