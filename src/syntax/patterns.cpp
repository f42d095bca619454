// Patterns, as `let`, blocks and clauses bind them.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"
#include "syntax/skimmer.hpp"

#include <fmt/core.h>

namespace leat::syntax {

void Parser::typed_pattern() {
  const Mark start = mark();
  pattern();
  skip_blanks();
  if (accept(":")) {
    skip_blanks();
    type();
    finish(Kind::typed_pattern, start);
  }
}

void Parser::pattern() {
  if (peek() == '[') {
    with_stack_room([&] { bracket_pattern(); });
  } else if (looking_at("()")) {
    take_leaf(Kind::wildcard_pattern, TokenKind::constant, 2);
  } else {
    name_pattern();
  }
}

void Parser::name_pattern() {
  const std::string_view name = name_here();
  if (peek() == '$' && starts_name(peek(1))) {
    const std::string_view after = leading_name(from(position_ + 1));
    fail_with_fix(errors::bad_pattern, ahead(1 + after.size()), "a name is bound without its `$`",
                  after);
  }
  if (looking_at("...")) {
    fail(errors::bad_pattern, ahead(3), "`...` stands only last in a list pattern",
         "a block takes a fixed number of arguments; pass the rest as one list: f [a, b, c]");
  }
  const char next = peek(name.size());
  if (name.empty() || name == "true" || name == "false" || next == '-' || next == '.' ||
      static_cast<unsigned char>(next) >= 0x80) {
    fail_expecting("a name or a pattern",
                   "a name is ASCII letters, digits and `_`, with `-` only before a letter; a "
                   "pattern is `_`, `[a, ...rest]` or `[key: a]`",
                   &errors::bad_pattern);
  }
  if (is_reserved(name)) {
    fail(errors::reserved, ahead(name.size()),
         fmt::format("`{}` is reserved for effect handlers, and cannot be bound", name),
         fmt::format("choose another name, such as `my-{}`", name));
  }
  take_leaf(name == "_" ? Kind::wildcard_pattern : Kind::name_pattern, TokenKind::binding,
            name.size());
}

/// The length of a bare or single-quoted key that `:` or `?:` follows, or 0.
std::size_t Parser::key_length() const {
  std::size_t end = position_;
  if (const std::size_t marks = raw_quote_marks(rest()); peek() == '\'' || marks > 0) {
    const std::size_t closer = find_closing_quote(text_, position_, marks);
    end = closer == std::string_view::npos ? position_ : closer + 1 + marks;
  } else {
    while (starts_name(at(end)) || is_digit(at(end)) ||
           std::string_view("-./@").contains(at(end)) ||
           static_cast<unsigned char>(at(end)) >= 0x80) {
      ++end;
    }
  }
  return at(end) == ':' || from(end).starts_with("?:") ? end - position_ : 0;
}

void Parser::key_label() {
  if (peek() == '\'' || peek() == '#') {
    single_quoted();
    top().kind = Kind::label;
  } else {
    take_leaf(Kind::label, TokenKind::label, key_length());
  }
}

void Parser::bracket_pattern() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::brackets);
  take(TokenKind::punctuation, 1);
  skip_blanks();
  const bool is_record = key_length() > 0;
  while (next_item(start)) {
    const Mark item = mark();
    if (count_since(start) > 0 && top().kind == Kind::rest_pattern) {
      fail(errors::bad_pattern, top().span, "`...` must come last in a list pattern",
           "write `[first, ...rest]`; the last element is `$xs[-1]`");
    }
    if (is_record != (key_length() > 0)) {
      fail(errors::bad_pattern, next_word(), "this pattern mixes elements and fields",
           "write `[a, b]` for a list, or `[host: h]` for a record, which may have other fields");
    }
    if (is_record) {
      key_label();
      if (!accept(":")) {
        fail_expecting("`:`", "read a field that may be absent with `??`", &errors::bad_pattern);
      }
      skip_blanks();
      pattern();
      finish(Kind::entry, item);
    } else if (accept("...", TokenKind::symbol)) {
      if (ends_word(position_)) {
        leaf(Kind::wildcard_pattern, ahead(0), "_");
      } else {
        name_pattern();
      }
      finish(Kind::rest_pattern, item);
    } else {
      pattern();
    }
  }
  finish(is_record ? Kind::record_pattern : Kind::list_pattern, start);
}

void Parser::parameters() {
  if (at(next_significant()) != '|') {
    finish(Kind::parameters, mark());
    return;
  }
  skip_lines();
  const Mark start = mark();
  take(TokenKind::punctuation, 1);
  for (skip_blanks(); !accept("|"); skip_blanks()) {
    if (peek() == ',') {
      fail_with_fix(errors::bad_pattern, ahead(peek(1) == ' ' ? 2 : 1),
                    "parameters are separated by spaces", " ", "write `{ |a b| … }`");
    }
    if (ends_word(position_) || peek() == '$') {
      fail_expecting("`|` after the parameters", "write `{ |a b| … }`, without `$` on the names",
                     &errors::bad_pattern);
    }
    typed_pattern();
  }
  finish(Kind::parameters, start);
}

} // namespace leat::syntax
