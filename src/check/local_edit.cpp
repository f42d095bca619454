#include "check/local_edit.hpp"

#include "check/generation.hpp"
#include "check/names.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace leat::check {
namespace {

/// A `let` starts with the nodes of its pattern. Any other statement has none.
std::span<const syntax::Node> pattern_nodes(const syntax::Tree& tree,
                                            const syntax::TopStatement& statement) {
  if (tree[statement.root].kind != syntax::Kind::let) {
    return {};
  }
  const std::size_t count = tree.child(statement.root, 0).index + 1 - statement.first.index;
  return std::span(tree.nodes.items).subspan(statement.first.index, count);
}

bool same_name_node(const syntax::Node& one, const syntax::Node& other) {
  return one.kind == other.kind && one.text == other.text;
}

} // namespace

std::unique_ptr<LocalEdit> LocalEdit::between(const CheckedFile& earlier,
                                              const syntax::Tree& tree) {
  const syntax::Tree& before = earlier.tree;
  if (before.top_statements.size() != tree.top_statements.size()) {
    return nullptr;
  }
  LocalEdit edit(earlier, tree);
  for (std::size_t at = 0; at < tree.top_statements.size(); ++at) {
    const syntax::TopStatement& old = before.top_statements[at];
    const syntax::TopStatement& now = tree.top_statements[at];
    const bool is_same =
        !old.damaged && !now.damaged &&
        before.file->text(before[old.root].span) == tree.file->text(tree[now.root].span);
    if (!is_same && (!std::ranges::equal(pattern_nodes(before, old), pattern_nodes(tree, now),
                                         same_name_node) ||
                     !block_name(before, old.root) != !block_name(tree, now.root))) {
      return nullptr;
    }
    edit.kept_.push_back(is_same);
  }
  for (const NameError& error : earlier.names.errors) {
    edit.kept_[error.statement] = false;
  }
  for (const syntax::NodeId use : earlier.names.module_uses) {
    edit.kept_[edit.earlier_statement_of(use)] = false;
  }
  return std::make_unique<LocalEdit>(std::move(edit));
}

std::uint32_t LocalEdit::earlier_statement_of(syntax::NodeId node) const {
  const std::vector<syntax::TopStatement>& statements = earlier_.tree.top_statements;
  return static_cast<std::uint32_t>(
      std::ranges::lower_bound(statements, node, {}, &syntax::TopStatement::root) -
      statements.begin());
}

/// It wraps round when the statement has moved up.
std::uint32_t LocalEdit::shift(std::uint32_t statement) const {
  return tree_.top_statements[statement].first.index -
         earlier_.tree.top_statements[statement].first.index;
}

syntax::NodeId LocalEdit::moved(syntax::NodeId node) const {
  return syntax::NodeId(node.index + shift(earlier_statement_of(node)));
}

void LocalEdit::carry_names(std::uint32_t statement, Names& names, StatementNeeds& needs) const {
  const syntax::TopStatement& old = earlier_.tree.top_statements[statement];
  const std::uint32_t own_shift = shift(statement);
  const std::size_t first_inner_node = old.first.index + pattern_nodes(earlier_.tree, old).size();
  for (syntax::NodeId node = old.first; node <= old.root; ++node.index) {
    Meaning meaning = earlier_.names.meanings[node];
    const syntax::NodeId now(node.index + own_shift);
    if (meaning.sense == Sense::program) {
      names.programs.push_back(now);
    } else if (meaning.sense == Sense::binding) {
      const bool is_inner = meaning.index >= first_inner_node && meaning.index <= old.root.index;
      if (!is_inner) {
        needs.needs.push_back(earlier_statement_of(syntax::NodeId(meaning.index)));
      }
      meaning.index += is_inner ? own_shift : shift(needs.needs.back());
    }
    names.meanings[now] = meaning;
  }
}

void LocalEdit::carry_steps(Names& names) const {
  for (const auto& [index, steps] : earlier_.names.steps) {
    const syntax::NodeId list(index);
    if (list != earlier_.tree.root && keeps(earlier_statement_of(list))) {
      names.steps.emplace(moved(list).index, steps);
    }
  }
}

} // namespace leat::check
