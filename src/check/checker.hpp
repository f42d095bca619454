// The one entry to checking, for scripts, sessions, the editor and the agent host.
#pragma once

#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "check/editor_index.hpp"
#include "check/environment.hpp"
#include "check/integrity.hpp"
#include "program/builtin_signature.hpp"
#include "program/source_index.hpp"

#include <cstdint>
#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::check {

enum class UnitKind : std::uint8_t {
  /// The last statement's value is dropped like any other.
  script,
  /// The entry function gives the last statement's value, to be shown.
  command,
  /// Like `command`, and each top-level binding is exported as it is made.
  session,
  /// The entry function gives the record of the file's names.
  module,
};

/// Finds the file that `use` names, relative to the importer's path, or says why it cannot. The
/// result's `path` must be the same for every spelling of one file.
using ModuleLoader = std::function<std::expected<program::IndexedFile, std::string>(
    std::string_view importer, std::string_view name)>;

struct Request {
  program::IndexedFile file;
  UnitKind kind = UnitKind::script;
  const Environment* environment = nullptr;
  ModuleLoader load_module;
  /// For a module loaded at run time: the door's site, which its exports are held to.
  const program::Site* expected_exports = nullptr;
  bool background_jobs = false;
  bool optimise = true;
  /// Without it there is no `Result::unit`, which a host that only reports does not need.
  bool finalize = true;
  /// Whether to look for recipes in the cache and leave them there. A text that is checked only
  /// once gains nothing by it.
  bool caches = true;
  /// Whether to fill in `Result::names`, which a session always gets.
  bool describe_names = false;
  bool index_for_editor = false;
  /// The last check of the same file, whose unchanged statements need not be parsed again.
  const EditorIndex* earlier = nullptr;
  /// When not 0, bodies are checked in an order drawn from this seed, as their dependencies allow.
  std::uint32_t shuffle_seed = 0;
};

/// A top-level binding.
struct TopName {
  std::string name;
  types::Scheme type;
  Location location;
  std::string documentation;
};

/// Why a module's exports do not fit `Request::expected_exports`.
struct ExportMismatch {
  /// An RFC 6901 pointer to the export, or empty for the record as a whole.
  std::string pointer;
  /// Such as "is missing" or "is {Int -> Int}".
  std::string found;
  /// The type that the script needs; empty if the export is missing.
  std::string needed;
  std::string near_name;
  program::UseId use;
};

/// A bare command name that is neither a binding nor a library name.
struct ProgramUse {
  std::string name;
  Location location;
};

struct Result {
  /// Absent if the unit was refused.
  std::shared_ptr<const program::CheckedUnit> unit;
  /// In order of file and position.
  std::vector<Diagnostic> diagnostics;
  std::optional<ExportMismatch> export_mismatch;
  /// The session's bindings that the entry function takes as its arguments.
  std::vector<std::string> inputs;
  /// In source order. `Primitive::export_value` counts in this list.
  std::vector<TopName> names;
  /// The type of the entry function's value, for a `command` or `session` unit.
  types::Scheme value_type;
  /// The environment's declarations, and this unit's after them.
  Declarations declarations;
  std::vector<ProgramUse> programs;
  /// Only if asked for. It covers every body that could be checked, even in a refused unit.
  std::shared_ptr<const EditorIndex> editor;
  /// How many body queries ran, rather than coming from the cache.
  std::uint32_t bodies_checked = 0;
};

class RecipeCache;

/// Keeps the recipes of its last check, so that the next one reruns only the bodies that changed.
class Checker {
public:
  explicit Checker(const program::BuiltinCatalog& builtins);
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  Result check(const Request& request);

private:
  const program::BuiltinCatalog& builtins_;
  std::unique_ptr<RecipeCache> cache_;
};

} // namespace leat::check
