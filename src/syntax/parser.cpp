#include "syntax/parser.hpp"

#include "base/huge_pages.hpp"
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <algorithm>
#include <utility>

namespace leat::syntax {
namespace {

/// A chain of operators makes the tree as deep as the chain is long.
constexpr std::uint16_t longest_chain = 10'000;
/// Room for the statement and the words around a chain of the greatest length.
constexpr std::uint16_t tallest_tree = longest_chain + 100;
constexpr std::size_t largest_source = std::size_t{1} << 30U;

} // namespace

Parser::Parser(SourcePtr file, ParseOptions options, std::vector<Token>* tokens)
    : Scanner(std::move(file), tokens), options_(options) {
  tree_.file = file_;
  const std::size_t likely_nodes = std::min(text_.size() / 3, std::size_t{1} << 20U);
  tree_.nodes.items.reserve(likely_nodes);
  prefer_huge_pages(tree_.nodes.items.data(), likely_nodes * sizeof(Node));
  tree_.child_ids.reserve(likely_nodes);
  if (options_.earlier != nullptr) {
    compare_with_earlier();
  }
}

Tree Parser::run() {
  const Mark start = mark();
  const bool readable = !refuse_unreadable_file();
  while (readable) {
    const NodeId first(tree_.nodes.size());
    const std::size_t errors_before = tree_.diagnostics.size();
    try {
      if (!skip_to_statement()) {
        break;
      }
    } catch (SyntaxError& error) {
      tree_.incomplete = error.at_end;
      tree_.diagnostics.push_back(std::move(error.diagnostic));
      break;
    }
    if (options_.earlier == nullptr || !reuse_statement()) {
      recovering_statement();
    }
    tree_.top_statements.push_back({.first = first,
                                    .root = stack_.back(),
                                    .damaged = tree_.diagnostics.size() > errors_before,
                                    .reads_far = std::exchange(reads_far_, false)});
  }

  finish(Kind::statements, start);
  tree_.root = stack_.back();
  tree_.comments = std::move(comments_);
  return std::move(tree_);
}

bool Parser::refuse_unreadable_file() {
  if (text_.size() > largest_source) {
    tree_.diagnostics.push_back(make_error(errors::limit, {file_, {}},
                                           "this file is larger than 1 GiB",
                                           "keep data in a file of its own, and decode it")
                                    .diagnostic);
  } else if (const std::size_t nul = text_.find('\0'); nul != std::string_view::npos) {
    const auto offset = static_cast<std::uint32_t>(nul);
    tree_.diagnostics.push_back(
        make_error(errors::not_text, {file_, {offset, offset + 1}},
                   "this is not a script: it holds a NUL byte",
                   "save a script as UTF-8, not UTF-16; in double quotes, write NUL as \\0")
            .diagnostic);
  }
  return !tree_.diagnostics.empty();
}

NodeId Parser::pop() {
  const NodeId node = stack_.back();
  stack_.pop_back();
  return node;
}

Node Parser::drop_leaf() {
  const Node node = tree_[pop()];
  tree_.nodes.items.pop_back();

  return node;
}

void Parser::take_leaf(Kind kind, TokenKind token, std::size_t length) {
  const Span span = take(token, length);
  leaf(kind, span, slice(span));
}

void Parser::omitted() {
  leaf(Kind::omitted, {token_end_, token_end_});
}

void Parser::finish(Kind kind, Mark start, std::string_view text, bool marked) {
  const auto first_child = static_cast<std::uint32_t>(tree_.child_ids.size());
  const auto child_count = static_cast<std::uint32_t>(count_since(start));
  std::uint16_t height = 0;
  for (std::size_t place = start.height; place < stack_.size(); ++place) {
    height = std::max(height, tree_[stack_[place]].height);
    tree_.child_ids.push_back(stack_[place]);
  }
  if (height >= tallest_tree && kind != Kind::statements) {
    fail(errors::limit, top().span, "this chains more than 10,000 operators",
         "split it into several statements, or fold over a list");
  }
  stack_.resize(start.height);
  Node& node = leaf(kind, {start.begin, std::max(start.begin, token_end_)}, text, marked);
  node.height = height + 1;
  node.first_child = first_child;
  node.child_count = child_count;
}

void Parser::finish_at_child(Kind kind, Mark start) {
  const std::uint32_t end = top().span.end;
  finish(kind, start);
  top().span.end = end;
}

std::string_view Parser::keep(std::string text) {
  return tree_.decoded_texts.emplace_back(std::move(text));
}

Tree parse(SourcePtr file, ParseOptions options) {
  return Parser(std::move(file), options, nullptr).run();
}

std::vector<Token> tokenize(SourcePtr file) {
  std::vector<Token> tokens;
  Parser(std::move(file), {.background_jobs = true}, &tokens).run();
  return tokens;
}

std::string documentation(const Tree& tree, NodeId let) {
  const SourceFile& file = *tree.file;
  const std::uint32_t begin = tree[let].span.begin;
  const auto last = std::ranges::lower_bound(tree.comments, begin, {}, &Span::begin);
  auto first = last;
  for (std::uint32_t below = begin; first != tree.comments.begin(); --first) {
    const Span comment = *(first - 1);
    const std::uint32_t line = file.line_at(comment.begin);
    const bool alone =
        std::ranges::all_of(file.text({file.line_span(line).begin, comment.begin}), is_blank);
    if (!alone || !file.text(comment).starts_with("##") || line + 1 != file.line_at(below) ||
        !std::ranges::all_of(file.text({comment.end, below}), is_space)) {
      break;
    }
    below = comment.begin;
  }
  std::string text;
  for (auto comment = first; comment != last; ++comment) {
    const std::string_view line = file.text(*comment).substr(2);
    text += comment == first ? "" : "\n";
    text += line.substr(line.starts_with(' ') ? 1 : 0);
  }
  return text;
}

} // namespace leat::syntax
