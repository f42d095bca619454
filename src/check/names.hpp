// The lexical query: what each name in a file means, and the order in which its statements run.
#pragma once

#include "check/environment.hpp"
#include "check/schedule.hpp"
#include "program/builtin_signature.hpp"
#include "syntax/tree.hpp"

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace leat::check {

/// Each comment says what `Meaning::index` is.
enum class Sense : std::uint32_t {
  /// Not a name, or one that was reported as unknown.
  none,
  /// The `name_pattern`.
  binding,
  /// A binding of an earlier unit; no index.
  session,
  /// The BuiltinId.
  builtin,
  /// No index.
  program,
  /// The `program::Primitive` that gives `$ARGS`, `$ENV` or `$SCRIPT`.
  context,
  /// `param`; no index.
  handler_parameter,
  /// On a `call` of `use` with a literal path: its position in `Names::module_uses`.
  module,
  /// Within a body, what `binding`, `session` and `module` become if they lie outside it: the
  /// position among the body's imports.
  import,
};

struct Meaning {
  Sense sense = Sense::none;
  std::uint32_t index = 0;
};

/// A diagnostic, and the top-level statement that it rejects.
struct NameError {
  std::uint32_t statement = 0;
  Diagnostic diagnostic;
};

struct Names {
  Table<syntax::NodeId, Meaning> meanings;
  /// For the root, and for each other `statements` node that holds a named block.
  std::unordered_map<std::uint32_t, std::vector<Step>> steps;
  std::vector<syntax::NodeId> module_uses;
  /// The `command_name` and `dotted_name` nodes that name programs.
  std::vector<syntax::NodeId> programs;
  std::vector<NameError> errors;
};

class LocalEdit;

/// An `edit` changes nothing but the time that it takes.
Names resolve_names(const syntax::Tree& tree, const program::BuiltinCatalog& builtins,
                    const Environment* environment, const LocalEdit* edit = nullptr);

std::vector<std::string_view> builtin_names(const program::BuiltinCatalog& builtins);

/// The `name_pattern` of `let NAME = { … }`; absent for any other statement.
syntax::NodeId block_name(const syntax::Tree& tree, syntax::NodeId statement);

/// Adds each `name_pattern` of a pattern, in source order.
void collect_names(const syntax::Tree& tree, syntax::NodeId pattern,
                   std::vector<syntax::NodeId>& names);

} // namespace leat::check
