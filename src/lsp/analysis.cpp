#include "lsp/analysis.hpp"

#include "check/names.hpp"

#include <algorithm>
#include <utility>

namespace leat::lsp {

Analysis::Analysis(check::Result result)
    : result_(std::move(result)), parents_(result_.editor->file_count()) {}

Cursor Analysis::parent(Cursor cursor) const {
  const syntax::Tree& nodes = tree(cursor.file);
  std::vector<NodeId>& parents = parents_[cursor.file.index];
  parents.resize(nodes.nodes.size());
  if (!parents[cursor.node.index] && cursor.node != nodes.root) {
    const syntax::TopStatement& statement = *std::ranges::lower_bound(
        nodes.top_statements, cursor.node, {}, &syntax::TopStatement::root);
    for (NodeId node = statement.first; node <= statement.root; ++node.index) {
      for (const NodeId child : nodes.children(node)) {
        parents[child.index] = node;
      }
    }
    parents[statement.root.index] = nodes.root;
  }
  return {cursor.file, parents[cursor.node.index]};
}

Kind Analysis::parent_kind(Cursor cursor) const {
  const Cursor above = parent(cursor);
  return above ? (*this)[above].kind : Kind::omitted;
}

Cursor Analysis::previous(Cursor cursor) const {
  const auto siblings = tree(cursor.file).children(parent(cursor).node);
  const auto place = std::ranges::find(siblings, cursor.node);
  return place == siblings.begin() ? Cursor{} : Cursor{cursor.file, *(place - 1)};
}

Cursor Analysis::let_of(Cursor name) const {
  const Cursor pattern = parent_kind(name) == Kind::typed_pattern ? parent(name) : name;
  return parent_kind(pattern) == Kind::let ? parent(pattern) : Cursor{};
}

FileId Analysis::find_file(std::string_view path) const {
  for (std::size_t file = 0; file < index().file_count(); ++file) {
    if (index().file(FileId(file)).path == path) {
      return FileId(file);
    }
  }
  return {};
}

bool Analysis::has_errors() const {
  return std::ranges::any_of(result_.diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error;
  });
}

const syntax::TopStatement* statement_at(const syntax::Tree& tree, std::uint32_t offset) {
  const auto after =
      std::ranges::partition_point(tree.top_statements, [&](const syntax::TopStatement& statement) {
        return tree[statement.root].span.begin <= offset;
      });
  if (after == tree.top_statements.begin() || tree[(after - 1)->root].span.end < offset) {
    return nullptr;
  }
  return &*(after - 1);
}

std::vector<NodeId> top_level_names(const syntax::Tree& tree) {
  std::vector<NodeId> names;
  for (const syntax::TopStatement& statement : tree.top_statements) {
    if (tree[statement.root].kind == Kind::let) {
      check::collect_names(tree, tree.child(statement.root, 0), names);
    }
  }
  return names;
}

} // namespace leat::lsp
