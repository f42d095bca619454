// The codes of the errors that the parser reports.
#pragma once

#include "base/error_code.hpp"

namespace leat::syntax {

// name, code, explanation
#define LEAT_SYNTAX_CODES(CODE)                                                                    \
  CODE(unexpected, "S0001", "The grammar needs something else at this place.")                     \
  CODE(unclosed, "S0002", "A quote or a bracket is opened and never closed.")                      \
  CODE(bad_escape, "S0003", "Double quotes take only a fixed set of backslash escapes.")           \
  CODE(bad_number, "S0004", "A numeral in an expression is malformed, or does not fit 64 bits.")   \
  CODE(foreign_splice, "S0005",                                                                    \
       "Another shell's substitution, such as `${x}`, `$(a command)`, `$1` or backquotes.")        \
  CODE(foreign_redirect, "S0006",                                                                  \
       "Another shell's redirect, such as `<<WORD`, `<(…)`, `&>` or `|&`.")                        \
  CODE(foreign_assignment, "S0007", "Another shell's assignment. `let x = 1` binds a name.")       \
  CODE(foreign_control, "S0008",                                                                   \
       "Another shell's control syntax, such as `then`, `do`, `function` or `[ -f x ]`.")          \
  CODE(background, "S0009", "A trailing `&` works only at the prompt. Scripts use `spawn`.")       \
  CODE(redirected_twice, "S0010", "A stage redirects each of its streams at most once.")           \
  CODE(reserved, "S0011", "`with`, `resume` and `param` cannot be bound or name an operation.")    \
  CODE(missing_binder, "S0012", "A `handle` names its capability with `as`.")                      \
  CODE(misspelt_call, "S0013",                                                                     \
       "An operation is called as `h.op x`, or as `h.op(x)` in an expression or a statement.")     \
  CODE(missing_block, "S0014", "A block is needed here: `{`, a space, statements and `}`.")        \
  CODE(bad_collection, "S0015",                                                                    \
       "Brackets hold elements or `key: value` entries, never both, with commas between.")         \
  CODE(bad_pattern, "S0016", "A pattern is a name, `_`, or a list or record of patterns.")         \
  CODE(misplaced, "S0017", "A declaration, a binding or a keyword stands where it cannot.")        \
  CODE(limit, "S0018",                                                                             \
       "Source nests 1,000 deep and chains 10,000 operators. Reading stops after 100 errors.")     \
  CODE(not_text, "S0019",                                                                          \
       "A script is UTF-8 with LF or CRLF line ends. This holds a NUL byte or a lone CR.")

namespace errors {
LEAT_DEFINE_CODES(LEAT_SYNTAX_CODES);
} // namespace errors
} // namespace leat::syntax
