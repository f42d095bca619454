// The reasons for which the checker refuses a script.
#pragma once

#include "base/error_code.hpp"

namespace leat::check {

// name, code, explanation
#define LEAT_CHECK_CODES(CODE)                                                                     \
  CODE(unknown_name, "T0001",                                                                      \
       "No binding or library entry has this name. Environment variables are read as "             \
       "`$ENV[NAME]`.")                                                                            \
  CODE(too_early, "T0002",                                                                         \
       "A named block may be used above its `let`, but not above a binding that it needs.")        \
  CODE(type_mismatch, "T0003",                                                                     \
       "A value's type is not the one that its place needs. Nothing converts by itself: use "      \
       "`int`, `float` or a splice.")                                                              \
  CODE(kind_mismatch, "T0004",                                                                     \
       "A place takes several types, such as any number or any scalar, but not this one.")         \
  CODE(missing_field, "T0005",                                                                     \
       "A record has no such field. `??` reads a field that may be absent.")                       \
  CODE(extra_field, "T0006",                                                                       \
       "A record has a field that its place does not allow, or stands where a map is needed.")     \
  CODE(unhandled_tag, "T0007",                                                                     \
       "A `case` has no arm for a tag that the value may have, or has one for a tag that it "      \
       "cannot have.")                                                                             \
  CODE(bad_arms, "T0008",                                                                          \
       "A `case` repeats an arm, mixes tags with other keys, or matches text or numbers without "  \
       "a `_:` arm.")                                                                              \
  CODE(too_many_arguments, "T0009",                                                                \
       "Something got more arguments than it takes. `^name` runs a program that a name hides.")    \
  CODE(dropped_value, "T0010",                                                                     \
       "A statement gives a value that nothing uses. `let _ =` drops one on purpose.")             \
  CODE(early_return, "T0011",                                                                      \
       "`return` only names a block's value. It never leaves early, so nothing may follow it.")    \
  CODE(mode_mismatch, "T0012",                                                                     \
       "A pipe carries either bytes or one value. A decoder (`from-lines`) or an encoder "         \
       "(`to-json`) turns one into the other.")                                                    \
  CODE(unread_shadow, "T0013",                                                                     \
       "A `let` makes a new binding, and never updates an outer one. `fold` and `loop` carry a "   \
       "value from turn to turn.")                                                                 \
  CODE(bound_command, "T0014",                                                                     \
       "A block's result was bound before it was known to be a command, so its output would not "  \
       "be captured.")                                                                             \
  CODE(bare_star, "T0015",                                                                         \
       "A bare `*` expands only in a program's or `echo`'s argument. Elsewhere, call `glob` or "   \
       "quote it.")                                                                                \
  CODE(endless_type, "T0016",                                                                      \
       "A block would have to take or give itself. A type may hold itself only through a list, a " \
       "record or a variant.")                                                                     \
  CODE(type_too_large, "T0017", "A type grew past the limit on size or depth.")                    \
  CODE(not_a_path, "T0018", "`??`, `?` and `updated` work on a path such as `$r[a][b]`.")          \
  CODE(unknown_type, "T0019",                                                                      \
       "No type or effect has this name, or it is given the wrong number of arguments.")           \
  CODE(repeated_name, "T0020", "One name is declared twice where names must differ.")              \
  CODE(unknown_operation, "T0021", "The effect declares no such operation.")                       \
  CODE(missing_clause, "T0022", "A handler needs a clause for every operation of its effect.")     \
  CODE(repeated_clause, "T0023", "A handler has two clauses for one operation.")                   \
  CODE(clause_arity, "T0024", "A clause must name as many parameters as its operation takes.")     \
  CODE(no_parameter, "T0025",                                                                      \
       "`param` and `resume … with` need a handler that carries a parameter: `with (Counter init " \
       "0) as c`.")                                                                                \
  CODE(misplaced_resume, "T0026", "`resume` can only be the last thing that a clause does.")       \
  CODE(escaping_capability, "T0027",                                                               \
       "The result of a `handle` must be data, so that its capability cannot outlive it.")         \
  CODE(module_unreadable, "T0028", "The file that `use` names cannot be read.")                    \
  CODE(import_cycle, "T0029",                                                                      \
       "Modules use one another in a circle. Move what they share into a third.")                  \
  CODE(conflicting_uses, "T0030",                                                                  \
       "Two uses of one decoded value need different types. `admit` lets each use have its own.")  \
  CODE(echo_flag, "T0031",                                                                         \
       "leat's `echo` has no flags. `to-string` writes without a line end, and `^echo` is the "    \
       "program.")                                                                                 \
  CODE(too_many_words, "T0032", "Braces in one word would give more than 10,000 words.")           \
  CODE(loose_default, "T0033",                                                                     \
       "`??` binds more loosely than any other operator, so in `$r[n] ?? 0 + 1` or `$r[s] ?? '' "  \
       "== 'a'` the operator would be part of the default.")

namespace errors {
LEAT_DEFINE_CODES(LEAT_CHECK_CODES);
} // namespace errors

} // namespace leat::check
