#include "check/extent.hpp"

#include <algorithm>

namespace leat::check {

void Extent::add(const syntax::TopStatement& statement) {
  statements_.push_back({statement.first, statement.root, size_});
  size_ += statement.root.index - statement.first.index + 1;
}

Anchor Extent::later_anchor(syntax::NodeId node) const {
  const auto holder = std::ranges::lower_bound(statements_, node, {}, &Statement::root);
  if (holder == statements_.end() || node < holder->first) {
    return {};
  }
  return Anchor(holder->first_anchor + (node.index - holder->first.index));
}

syntax::NodeId Extent::node(Anchor anchor) const {
  const Statement& holder =
      *std::prev(std::ranges::upper_bound(statements_, anchor.index, {}, &Statement::first_anchor));
  return syntax::NodeId(holder.first.index + (anchor.index - holder.first_anchor));
}

} // namespace leat::check
