// What decorates a stage: `NAME=value` before it, and redirects anywhere in it.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace leat::syntax {
namespace {

/// Each stands before any that it starts with.
constexpr std::array<std::string_view, 9> redirect_symbols{"2>&1", "2>>", "2>", ">&2", ">>",
                                                           ">~",   ">",   "<<", "<"};

std::string_view redirected_stream(std::string_view symbol) {
  if (symbol.starts_with('<')) {
    return "standard input";
  }
  return symbol.starts_with('>') ? "standard output" : "standard error";
}

} // namespace

/// The name of a `NAME=value` that starts here, or nothing.
std::string_view Parser::assigned_name() const {
  const std::string_view name = name_here();
  return peek(name.size()) == '=' && !name.contains('-') ? name : "";
}

bool Parser::assignment() {
  const std::string_view name = assigned_name();
  if (name.empty()) {
    return false;
  }
  const Mark start = mark();
  take(TokenKind::binding, name.size());
  take(TokenKind::symbol, 1);
  if (ends_word(position_)) {
    leaf(Kind::text, ahead(0), "", true);
  } else if (peek() == '`') {
    refuse_backquote(position_);
  } else if (peek() == '(') {
    fail(errors::foreign_assignment, {start.begin, position_ + 1}, "leat has no arrays",
         fmt::format("bind a list: let {} = [a, b]", name));
  } else {
    word(position_);
  }
  finish(Kind::assignment, start, name);
  decorations_.push_back(pop());
  return true;
}

bool Parser::at_redirect() const {
  const char next = peek();
  return next == '<' || next == '>' || (next == '&' && peek(1) == '>') ||
         (is_digit(next) && (peek(1) == '>' || (next == '0' && peek(1) == '<')));
}

bool Parser::redirect(std::size_t first_decoration) {
  if (!at_redirect()) {
    return false;
  }
  refuse_foreign_redirect();
  const Mark start = mark();
  std::string_view symbol = *std::ranges::find_if(
      redirect_symbols, [&](std::string_view candidate) { return looking_at(candidate); });
  if (looking_at(">~/")) {
    // The `~` belongs to the path, which is in the home folder and not at the root.
    symbol = ">";
  }
  symbol = slice(take(TokenKind::redirect, symbol.size()));
  if (!symbol.contains('&')) {
    skip_blanks();
    if (at_stage_end() || at_redirect()) {
      fail_expecting(fmt::format("{} after `{}`", symbol == "<<" ? "a text" : "a path", symbol),
                     "to compare, write `$[a > b]`; to pass the sign as text, quote it");
    }
    value();
  }
  finish(Kind::redirect, start, symbol);
  refuse_second_redirect(first_decoration);
  decorations_.push_back(pop());
  return true;
}

void Parser::refuse_second_redirect(std::size_t first_decoration) {
  const Node& second = top();
  const std::string_view stream = redirected_stream(second.text);
  for (std::size_t place = first_decoration; place < decorations_.size(); ++place) {
    const Node& first = tree_[decorations_[place]];
    const bool same = redirected_stream(first.text) == stream;
    const bool circular = first.text.contains('&') && second.text.contains('&');
    if (first.kind != Kind::redirect || (!same && !circular)) {
      continue;
    }
    SyntaxError error = make_error(
        errors::redirected_twice, {file_, second.span},
        same ? fmt::format("{} is redirected twice", stream)
             : "standard output and standard error are sent to each other",
        same && stream != "standard input" ? "keep one; to write to two places, pipe into `tee`"
                                           : "keep one of the two");
    error.diagnostic.labels.push_back({{file_, first.span}, "first here"});
    throw std::move(error);
  }
}

} // namespace leat::syntax
