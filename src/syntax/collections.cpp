// Lists, records and maps, which all stand in brackets.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace leat::syntax {

/// Passes the comma before an item. At the closing `]` it takes that and gives false.
bool Parser::next_item(Mark start) {
  skip_blanks();
  if (count_since(start) > 0 && peek() != ']') {
    if (!accept(",")) {
      refuse_foreign_test();
      fail_expecting("`,` or `]`",
                     "put a comma between items, a call in `!{…}`, and a space after a key's `:`",
                     &errors::bad_collection);
    }
    skip_blanks();
  }
  if (peek() == '\0') {
    fail_unclosed(context_.opener);
  }
  return !accept("]");
}

void Parser::collection(Notation notation) {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::brackets);
  if (accept("[:]")) {
    finish(Kind::map, start);
    return;
  }
  take(TokenKind::punctuation, 1);
  while (next_item(start)) {
    collection_item(notation);
  }
  finish_collection(start);
}

void Parser::collection_item(Notation notation) {
  const Mark start = mark();
  if (notation == Notation::words) {
    argument();
  } else if (accept("...", TokenKind::symbol)) {
    expression();
    finish(Kind::spread, start);
  } else if (key_length() > 0) {
    key_label();
  } else {
    expression();
  }
  skip_blanks();
  if (peek() != ':' || top().kind == Kind::spread) {
    return;
  }
  if (top().kind == Kind::tag) {
    fail(errors::bad_collection, top().span, "a tag can be a key only in the arms of a `case`",
         "write `case $value [`tag: { |payload| … }]`");
  }
  if (notation == Notation::words) {
    make_key();
  }
  take(TokenKind::punctuation, 1);
  skip_blanks();
  notation == Notation::words ? value() : expression();
  finish(Kind::entry, start);
}

/// A key that is written bare or in single quotes is a label. Any other is computed.
void Parser::make_key() {
  make_text(stack_.back());
  if (top().kind == Kind::text && top().marked) {
    rename_token(top().span.begin, TokenKind::label);
  } else if (!is_single_quoted(tree_, stack_.back())) {
    return;
  }
  top().kind = Kind::label;
  top().marked = false;
}

void Parser::finish_collection(Mark start) {
  const auto items = std::span(stack_).subspan(start.height);
  const auto is_entry = [&](NodeId item) { return tree_[item].kind == Kind::entry; };
  const auto entry = std::ranges::find_if(items, is_entry);
  if (entry == items.end()) {
    const bool has_bare_text = std::ranges::any_of(items, [&](NodeId item) {
      return tree_[item].kind == Kind::word ||
             (tree_[item].kind == Kind::text && tree_[item].marked);
    });
    for (const NodeId item : items) {
      if (has_bare_text && tree_[item].kind != Kind::boolean) {
        make_text(item);
      }
    }
    finish(Kind::list, start);
    return;
  }
  const auto element = std::ranges::find_if(
      items, [&](NodeId item) { return !is_entry(item) && tree_[item].kind != Kind::spread; });
  if (element != items.end()) {
    SyntaxError error =
        make_error(errors::bad_collection, {file_, tree_[*element].span}, "this item has no key",
                   "write `key: value` for every item, with a space after the `:`, or for none");
    error.diagnostic.labels.push_back({{file_, tree_[*entry].span}, "but this one has"});
    throw std::move(error);
  }
  const bool computed = std::ranges::any_of(items, [&](NodeId item) {
    return is_entry(item) && tree_[tree_.child(item, 0)].kind != Kind::label;
  });
  finish(computed ? Kind::map : Kind::record, start);
}

} // namespace leat::syntax
