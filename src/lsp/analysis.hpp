// One check of one text, and the ways of finding things in its trees.
#pragma once

#include "check/checker.hpp"
#include "check/editor_index.hpp"
#include "syntax/tree.hpp"

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace leat::lsp {

using program::FileId;
using syntax::Kind;
using syntax::NodeId;

/// The file that was checked, as opposed to the modules that it reaches.
inline constexpr FileId main_file{0};

/// A node of one of an analysis's files. A default one names nothing.
struct Cursor {
  FileId file;
  NodeId node;

  explicit operator bool() const { return static_cast<bool>(node); }

  auto operator<=>(const Cursor&) const = default;
};

class Analysis {
public:
  explicit Analysis(check::Result result);

  const check::Result& result() const { return result_; }

  const check::EditorIndex& index() const { return *result_.editor; }

  const syntax::Tree& tree(FileId file = main_file) const { return index().tree(file); }

  const syntax::Node& operator[](Cursor cursor) const { return tree(cursor.file)[cursor.node]; }

  Location locate(Cursor cursor) const { return {tree(cursor.file).file, (*this)[cursor].span}; }

  Cursor child(Cursor cursor, std::size_t position) const {
    return {cursor.file, tree(cursor.file).child(cursor.node, position)};
  }

  Cursor parent(Cursor cursor) const;

  /// The parent's kind, or `omitted` for the root.
  Kind parent_kind(Cursor cursor) const;

  /// The sibling just before it, if there is one.
  Cursor previous(Cursor cursor) const;

  /// The `let` whose whole pattern this `name_pattern` is, if there is one.
  Cursor let_of(Cursor name) const;

  /// The file with this path, if the analysis reaches it.
  FileId find_file(std::string_view path) const;

  bool has_errors() const;

private:
  check::Result result_;
  /// For each file, each node's parent. Filled a statement at a time, when first needed.
  mutable std::vector<std::vector<NodeId>> parents_;
};

/// The top-level statement that holds or ends at the offset, or null.
const syntax::TopStatement* statement_at(const syntax::Tree& tree, std::uint32_t offset);

/// The names that the file's top-level statements bind, in source order.
std::vector<NodeId> top_level_names(const syntax::Tree& tree);

} // namespace leat::lsp
