// After an edit, the statements that it cannot have changed are copied from the earlier tree.
#include "syntax/grammar.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace leat::syntax {
namespace {

/// Whole blocks are compared first, which the library does many bytes at a time.
constexpr std::size_t compared_block = 1024;

std::size_t common_prefix(std::string_view left, std::string_view right) {
  const std::size_t most = std::min(left.size(), right.size());
  std::size_t size = 0;
  for (const std::size_t step : {compared_block, std::size_t{1}}) {
    while (size + step <= most && left.substr(size, step) == right.substr(size, step)) {
      size += step;
    }
  }
  return size;
}

std::size_t common_suffix(std::string_view left, std::string_view right) {
  const std::size_t most = std::min(left.size(), right.size());
  std::size_t size = 0;
  for (const std::size_t step : {compared_block, std::size_t{1}}) {
    while (size + step <= most && left.substr(left.size() - size - step, step) ==
                                      right.substr(right.size() - size - step, step)) {
      size += step;
    }
  }
  return size;
}

} // namespace

void Parser::compare_with_earlier() {
  const std::string_view before = options_.earlier->file->text();
  unchanged_.prefix = common_prefix(before, text_);
  unchanged_.suffix = common_suffix(before, text_);
}

/// A statement's nodes depend on its own text and on how the next statement starts.
bool Parser::reuse_statement() {
  const Tree& earlier = *options_.earlier;
  const bool in_suffix = text_.size() - position_ <= unchanged_.suffix;
  const auto growth = static_cast<std::uint32_t>(text_.size() - earlier.file->text().size());
  const std::uint32_t shift = in_suffix ? growth : 0;

  const std::vector<TopStatement>& statements = earlier.top_statements;
  const auto begin_of = [&](const TopStatement& each) { return earlier[each.root].span.begin; };
  std::size_t& place = unchanged_.next_statement;
  while (place < statements.size() && begin_of(statements[place]) < position_ - shift &&
         (in_suffix || position_ < unchanged_.prefix)) {
    ++place;
  }
  if (place == statements.size() || begin_of(statements[place]) != position_ - shift ||
      statements[place].damaged || statements[place].reads_far) {
    return false;
  }
  if (!in_suffix && (place + 1 == statements.size() ||
                     earlier[statements[place + 1].root].span.end + 2 >= unchanged_.prefix)) {
    return false;
  }
  copy_statement(statements[place], shift);
  return true;
}

/// Offsets and ids move by amounts that may wrap round, as unsigned numbers do.
void Parser::copy_statement(const TopStatement& statement, std::uint32_t shift) {
  const Tree& earlier = *options_.earlier;
  const std::string_view before = earlier.file->text();
  const Node& root = earlier[statement.root];
  const std::uint32_t count = statement.root.index + 1 - statement.first.index;

  // Every node but the root is one child, and the root's children were listed last.
  const std::uint32_t links_end = root.first_child + root.child_count;
  const std::uint32_t links_begin = links_end - (count - 1);
  const auto node_shift = static_cast<std::uint32_t>(tree_.nodes.size() - statement.first.index);
  const auto link_shift = static_cast<std::uint32_t>(tree_.child_ids.size() - links_begin);
  const auto links = std::span(earlier.child_ids).subspan(links_begin, count - 1);
  tree_.child_ids.insert(tree_.child_ids.end(), links.begin(), links.end());
  for (NodeId& child : std::span(tree_.child_ids).last(links.size())) {
    child.index += node_shift;
  }

  const auto nodes = std::span(earlier.nodes.items).subspan(statement.first.index, count);
  tree_.nodes.items.insert(tree_.nodes.end(), nodes.begin(), nodes.end());
  for (Node& node : std::span(tree_.nodes.items).last(count)) {
    node.span = {node.span.begin + shift, node.span.end + shift};
    node.first_child += link_shift;
    if (!std::less()(node.text.data(), before.data()) &&
        std::less()(node.text.data(), before.data() + before.size())) {
      const auto offset = static_cast<std::uint32_t>(node.text.data() - before.data());
      node.text = {&text_[offset + shift], node.text.size()};
    } else if (!node.text.empty()) {
      node.text = keep(std::string(node.text));
    }
  }

  for (auto comment = std::ranges::lower_bound(earlier.comments, root.span.begin, {}, &Span::begin);
       comment != earlier.comments.end() && comment->begin < root.span.end; ++comment) {
    comments_.push_back({comment->begin + shift, comment->end + shift});
  }
  stack_.emplace_back(tree_.nodes.size() - 1);
  position_ = token_end_ = top().span.end;
}

} // namespace leat::syntax
