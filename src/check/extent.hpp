// The statements of a body, and the map between their nodes and anchors.
#pragma once

#include "check/recipe.hpp"
#include "syntax/tree.hpp"

#include <cstdint>
#include <vector>

namespace leat::check {

class Extent {
public:
  struct Statement {
    syntax::NodeId first;
    syntax::NodeId root;
    std::uint32_t first_anchor = 0;
  };

  /// Statements are added in source order.
  void add(const syntax::TopStatement& statement);

  /// Absent for a node of another body.
  Anchor anchor(syntax::NodeId node) const {
    const Statement& first = statements_.front();
    return node >= first.first && node <= first.root ? Anchor(node.index - first.first.index)
                                                     : later_anchor(node);
  }

  syntax::NodeId node(Anchor anchor) const;

  std::uint32_t size() const { return size_; }

  const std::vector<Statement>& statements() const { return statements_; }

private:
  Anchor later_anchor(syntax::NodeId node) const;

  std::vector<Statement> statements_;
  std::uint32_t size_ = 0;
};

} // namespace leat::check
