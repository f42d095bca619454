// What the checker knows of a builtin.
#pragma once

#include "base/id.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace leat::program {

using BuiltinId = Id<struct BuiltinTag>;

/// How a call is checked and lowered. Only those that say "a call" reach its body.
enum class Lowering : std::uint8_t {
  /// A call.
  call,
  /// A call, whose `handlers` field is checked as a record of command handlers.
  within,
  /// A literal path becomes a `module` node; any other is a call, and a door.
  use,
  /// `try`.
  recover,
  /// `updated`.
  update,
  /// These become `loop` nodes. `for_each` takes its list first.
  for_each,
  each,
  map,
  filter,
  fold,
  first,
  any,
  all,
  /// `loop`.
  until_done,
  /// A call, which a loop over it need not make.
  range,
  /// A call, to whose result the zero of its type is added: only the type tells 0 from 0.0.
  sum,
  /// `not`, which is the operator too.
  negation,
};

/// The type is written as annotations are, without the outer braces, and with these additions:
///
///   a, a:number             a variable, with its kind given at any one occurrence
///   F[i,o] A                a result with modes: `none`, `bytes`, a variable, or a join `i|j`;
///                           a result without `F` has `none` for both
///   {F[i,o] a}              a block without parameters
///   [name?: A]              a field that may be left out
///   [name: A, ...r]         an open row; in `[...r:scalar]` every further field has that kind,
///                           and a map of such values passes too
///   {a -> F[i,o] kept b}    the callback's result is kept, so a command's output is captured
///   {a -> F[i,o] dropped b} the callback's result is dropped, so it must be one that may be
///   optional A              a last parameter that may be left out; the body then gets `()`
///   ...scalar, ...data      any number of words, expanded as a program's are; the body gets one
///                           list, of texts for `scalar` and of the values for `data`
///   Error                   the record that `try` gives its handler
///   ?a                      a door: the call carries a site for this variable
///   !a                      the same for what another process was asked for: it stays polymorphic
///
/// The body gets one argument for each arrow outside braces, always all of them.
struct BuiltinSignature {
  std::string_view name;
  std::string_view type;
  Lowering lowering = Lowering::call;

  /// A door's mark is the `?` on its variable.
  constexpr bool is_door() const {
    for (std::size_t at = 0; at + 1 < type.size(); ++at) {
      if (type[at] == '?' && type[at + 1] != ':') {
        return true;
      }
    }
    return false;
  }

  constexpr bool has_site() const { return is_door() || type.contains('!'); }
};

/// The library as the checker sees it. Ids run from 0 to `size()`.
class BuiltinCatalog {
public:
  virtual ~BuiltinCatalog() = default;

  /// An absent id if there is no such name.
  virtual BuiltinId find(std::string_view name) const = 0;
  virtual const BuiltinSignature& signature(BuiltinId id) const = 0;
  virtual std::size_t size() const = 0;
};

} // namespace leat::program
