// A checked generation with its weak variables solved, which can also answer an editor.
#pragma once

#include "check/editor_index.hpp"
#include "check/generation.hpp"
#include "check/weak_solver.hpp"

#include <optional>

namespace leat::check {

class Analysis final : public EditorIndex {
public:
  Analysis(const program::BuiltinCatalog& builtins, Generation generation)
      : builtins_(builtins), generation_(std::move(generation)), solver_(generation_) {}

  const Generation& generation() const { return generation_; }

  WeakSolver& solver() { return solver_; }

  std::size_t file_count() const override;
  const program::IndexedFile& file(FileId file) const override;
  const syntax::Tree& tree(FileId file) const override;
  syntax::NodeId binding_of(FileId file, syntax::NodeId use) const override;
  FileId module_of(FileId file, syntax::NodeId call) const override;
  std::optional<types::Scheme> type_of(FileId file, syntax::NodeId node) const override;
  std::optional<types::Scheme> door_at(FileId file, syntax::NodeId node) const override;
  const Declarations& declarations(FileId file) const override;

private:
  std::optional<types::Scheme> probe(FileId file, syntax::NodeId node, bool door) const;

  const program::BuiltinCatalog& builtins_;
  Generation generation_;
  /// A probe adds to it, but only what it already implies.
  mutable WeakSolver solver_;
};

/// What the earlier check behind an index made, or null without one.
inline const Generation* generation_behind(const EditorIndex* index) {
  const auto* analysis = dynamic_cast<const Analysis*>(index);
  return analysis == nullptr ? nullptr : &analysis->generation();
}

} // namespace leat::check
