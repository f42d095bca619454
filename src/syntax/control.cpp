// `if`, `case` and `return`. Loops and failure handling are ordinary calls.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <algorithm>
#include <span>

namespace leat::syntax {

void Parser::conditional() {
  const Mark start = mark();
  take(TokenKind::keyword, 2);
  condition_and_body();
  while (accept_keyword("elsif")) {
    condition_and_body();
  }
  if (is_keyword("elif", next_significant())) {
    skip_lines();
    fail_with_fix(errors::foreign_control, ahead(4), "leat has no `elif`", "elsif");
  }
  if (accept_keyword("else")) {
    const Span keyword{token_end_ - 4, token_end_};
    skip_blanks();
    if (is_keyword("if", position_)) {
      fail_with_fix(errors::foreign_control, {keyword.begin, position_ + 2},
                    "`else if` is one word in leat", "elsif");
    }
    branch_body();
  }
  finish(Kind::conditional, start);
}

/// A condition may be a call that takes blocks of its own: the last block is the body.
void Parser::condition_and_body() {
  skip_blanks();
  const Mark start = mark();
  if (at_stage_end() || at_redirect()) {
    fail_expecting("a condition", "write `if $ok { … }` or `if $[n > 1] { … }`");
  }
  if (at_call_form()) {
    expression();
    skip_blanks();
    branch_body();
    return;
  }
  const auto at_branch_end = [&] {
    return at_stage_end() || at_redirect() || is_keyword("else", position_) ||
           is_keyword("elsif", position_) || is_keyword("elif", position_);
  };
  context_.in_condition = true;
  const bool is_command = head(LoneWord::command);
  while (count_since(start) == 1 || top().kind != Kind::block || !at_branch_end()) {
    if (at_stage_end() || at_redirect()) {
      refuse_missing_body(start);
    }
    if (peek() == '{') {
      refuse_tight_block("if");
    }
    argument();
    skip_blanks();
  }
  context_.in_condition = false;
  const NodeId body = pop();
  if (is_command || count_since(start) > 1) {
    refuse_bare_comparison(start);
    finish_at_child(Kind::call, start);
  }
  stack_.push_back(body);
}

void Parser::branch_body() {
  if (!opens_block(position_)) {
    refuse_tight_block("if");
    fail_expecting("a block", "write `{ … }` on this line, with a space after the `{`",
                   &errors::missing_block);
  }
  block();
}

void Parser::case_of() {
  constexpr std::string_view form = "write `case $value [key: { … }, _: { … }]`";
  const Mark start = mark();
  take(TokenKind::keyword, 4);
  skip_blanks();
  if (at_stage_end() || at_redirect()) {
    fail_expecting("a value", form);
  }
  const std::string_view tag_name = peek() == '`' ? leading_name(from(position_ + 1)) : "";
  if (at_call_form()) {
    expression();
  } else if (!tag_name.empty() && from(position_ + 1 + tag_name.size()).starts_with(" [`")) {
    take_tag_name();
  } else {
    value();
  }
  skip_blanks();
  if (is_keyword("in", position_)) {
    fail(errors::foreign_control, ahead(2), "leat's `case` has no `in` or `esac`", form);
  }
  if (peek() != '[') {
    fail_expecting("`[` and the arms of this `case`",
                   "write `case $value [key: { … }, _: { … }]`; a call goes in `!{…}`");
  }
  const Nested nested(*this, Enclosure::brackets);
  take(TokenKind::punctuation, 1);
  const Mark arms = mark();
  while (next_item(arms)) {
    arm();
  }
  // Beside a text, `1` and `true` can only be meant as text too.
  const auto written = std::span(stack_).subspan(arms.height);
  const auto key = [&](NodeId each_arm) { return tree_.child(each_arm, 0); };
  if (std::ranges::any_of(written, [&](NodeId id) { return tree_[key(id)].kind == Kind::text; })) {
    std::ranges::for_each(written, [&](NodeId id) { make_text(key(id)); });
  }
  finish(Kind::case_of, start);
}

void Parser::arm() {
  constexpr std::string_view form =
      "an arm is `key: { … }`, and its key is a tag, a text, an Int, a Bool or `_`";
  const Mark start = mark();
  if (peek() == '`') {
    take_tag_name();
  } else if (stands_alone("_", position_)) {
    take_leaf(Kind::wildcard_pattern, TokenKind::binding, 1);
  } else {
    atom();
    if (top().kind == Kind::floating) {
      make_text(stack_.back());
    }
    if (top().kind != Kind::text && top().kind != Kind::integer && top().kind != Kind::boolean) {
      fail(errors::bad_collection, top().span, "this cannot be the key of an arm", form);
    }
  }
  skip_blanks();
  if (!accept(":")) {
    constexpr std::string_view several =
        "an arm has one key; several arms can name one block: [a: $run, b: $run, _: { … }]";
    fail_expecting("`:` and a space", peek() == '|' ? several : form, &errors::bad_collection);
  }
  skip_blanks();
  refuse_tight_block("case");
  value();
  finish(Kind::arm, start);
}

void Parser::return_value() {
  const Mark start = mark();
  take(TokenKind::keyword, 6);
  skip_blanks();
  if (at_stage_end()) {
    omitted();
  } else if (is_keyword("return", position_)) {
    fail(errors::misplaced, ahead(6), "`return` is written twice", "remove one");
  } else {
    const Nested nested(*this);
    stage(LoneWord::value);
  }
  finish(Kind::return_value, start);
}

} // namespace leat::syntax
