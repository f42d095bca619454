// What an editor may ask of a checked text. Every answer comes from the same check as a run's.
#pragma once

#include "check/environment.hpp"
#include "program/builtin_signature.hpp"
#include "program/source_index.hpp"
#include "syntax/tree.hpp"
#include "types/scheme.hpp"

#include <cstddef>
#include <optional>

namespace leat::check {

/// File 0 is the one that was checked; the others are the modules that it reaches.
class EditorIndex {
public:
  virtual ~EditorIndex() = default;

  virtual std::size_t file_count() const = 0;
  virtual const program::IndexedFile& file(program::FileId file) const = 0;
  virtual const syntax::Tree& tree(program::FileId file) const = 0;

  /// The `name_pattern` that a `variable` or `command_name` means, if the file binds it.
  virtual syntax::NodeId binding_of(program::FileId file, syntax::NodeId use) const = 0;

  /// The file that a `call` of `use` with a literal path loads.
  virtual program::FileId module_of(program::FileId file, syntax::NodeId call) const = 0;

  /// The solved type of a name, a `name_pattern`, an `index`, a `member` or one of a
  /// `dotted_name`'s labels. In a rejected body it is what was known when the check ended.
  virtual std::optional<types::Scheme> type_of(program::FileId file, syntax::NodeId node) const = 0;

  /// The shape that the door named at this node will admit.
  virtual std::optional<types::Scheme> door_at(program::FileId file, syntax::NodeId node) const = 0;

  /// The effects and type names that the file can use.
  virtual const Declarations& declarations(program::FileId file) const = 0;
};

} // namespace leat::check
