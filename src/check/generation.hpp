// One check of a unit: its files, its bodies and their verdicts, joined to the current source.
#pragma once

#include "check/body/query.hpp"
#include "check/local_edit.hpp"
#include "check/names.hpp"
#include "check/recipe.hpp"
#include "program/source_index.hpp"
#include "syntax/tree.hpp"

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace leat::check {

using program::FileId;

/// Bodies are numbered in canonical order: the order in which they run, modules first.
using BodyId = Id<struct BodyTag>;

enum class Provider : std::uint8_t {
  /// A rejected body, or a module that could not be loaded: it may have any type.
  unknown,
  body,
  module,
  session,
};

struct Import {
  Provider provider = Provider::unknown;
  /// The BodyId, the FileId, or the position in `Generation::inputs`.
  std::uint32_t index = 0;
  /// The `name_pattern` in that body.
  syntax::NodeId name;

  bool operator==(const Import&) const = default;
};

struct CheckedBody {
  FileId file;
  Extent extent;
  BodyRole role = BodyRole::statement;
  /// It has a syntax error, so whatever else is wrong with it is not worth saying.
  bool damaged = false;
  bool misnamed = false;
  std::vector<Import> imports;
  std::shared_ptr<const Verdict> verdict;

  /// Null unless it was accepted.
  const Recipe* recipe() const;
};

/// A top-level name, and what binds it.
struct TopBinding {
  syntax::NodeId name;
  syntax::NodeId let;
  BodyId body;
};

/// A field of a module's record, whose scheme was copied into the record's from `first_node` on.
struct ModuleField {
  TopBinding binding;
  std::uint32_t first_node = 0;
  std::uint32_t first_bound_result = 0;
};

struct CheckedFile {
  program::IndexedFile file;
  syntax::Tree tree;
  Names names;
  /// How it differs from the earlier check's file. Only while this check runs.
  std::unique_ptr<const LocalEdit> edit;
  Declarations declarations;
  /// For each of `Names::module_uses`; absent if it could not be loaded.
  std::vector<FileId> modules;
  /// For each top-level statement.
  std::vector<BodyId> body_of;
  BodyId first_body;
  BodyId end_body;

  /// Only for a module.
  std::vector<ModuleField> fields;
  types::Scheme record;
  Digest record_digest;
};

/// A binding of an earlier unit that this one uses.
struct SessionInput {
  std::string name;
  types::Scheme scheme;
  Digest digest;
  program::Place first_use;
};

/// A part of a body's signature.
struct SignaturePart {
  BodyId body;
  const Signature* signature = nullptr;
  std::uint32_t part = 0;
};

struct Generation {
  CheckedFile& file(FileId id) { return files[id.index]; }

  const CheckedFile& file(FileId id) const { return files[id.index]; }

  /// The body that holds a node.
  BodyId body_at(FileId file, syntax::NodeId node) const;

  /// Null if the name's body was rejected.
  const Export* export_of(BodyId body, syntax::NodeId name) const;

  /// In source order.
  std::vector<TopBinding> top_bindings(FileId file) const;

  const types::Scheme& scheme_of(const Import& import) const;

  /// The body that made a part of an import's scheme, if one did.
  std::optional<SignaturePart> source_of(const Import& import, std::uint32_t part) const;

  program::Place place(BodyId body, Anchor anchor) const;

  /// Follows a provenance through imports. With `as_use`, it stops short of a value that merely
  /// has the type, at the use of that value.
  program::Place place(BodyId body, Provenance provenance, bool as_use) const;

  Location locate(program::Place place) const;
  Diagnostic diagnostic(BodyId body, const Problem& problem) const;

  /// File 0 is the unit's own.
  std::deque<CheckedFile> files;
  /// Each module before its importers.
  std::vector<FileId> file_order;
  Table<BodyId, CheckedBody> bodies;
  std::deque<SessionInput> inputs;
  /// Code is most of a recipe, so it is kept only for finalization.
  bool has_code = true;
};

/// Adds a label, unless it names no place or one that the diagnostic already has.
void add_distinct_label(Diagnostic& diagnostic, Location location, std::string text);

} // namespace leat::check
