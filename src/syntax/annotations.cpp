// Types as a script writes them, and `type` declarations.
#include "syntax/grammar.hpp"

namespace leat::syntax {
namespace {

constexpr std::string_view type_forms =
    "a type is written as Int, [Int], Map Int, [name: String, ...], <`ok Int | `none> or "
    "{Int -> String}";

} // namespace

/// `type` and `effect` are keywords only before a name and that character.
bool Parser::at_declaration(std::string_view keyword, char after_name) const {
  if (!is_keyword(keyword, position_)) {
    return false;
  }
  const std::size_t name = text_.find_first_not_of(" \t\r", position_ + keyword.size());
  const std::size_t length = leading_name(from(name)).size();
  return length > 0 && at(text_.find_first_not_of(" \t\r\n", name + length)) == after_name;
}

void Parser::type_declaration() {
  const Mark start = mark();
  take(TokenKind::keyword, 4);
  skip_blanks();
  take_leaf(Kind::label, TokenKind::type, name_here().size());
  skip_lines();
  const Span symbol = take(TokenKind::symbol, 1);
  need_operand(symbol, "a type");
  type();
  finish(Kind::type_declaration, start);
}

void Parser::type() {
  with_stack_room([&] { type_form(); });
}

void Parser::type_form() {
  const Mark start = mark();
  if (peek() == '[') {
    bracket_type();
  } else if (peek() == '<') {
    variant_type();
  } else if (accept("()", TokenKind::type)) {
    finish(Kind::named_type, start, "Unit");
  } else if (peek() == '{' || peek() == '(') {
    const bool is_block = peek() == '{';
    const Nested nested(*this, Enclosure::parentheses);
    take(TokenKind::punctuation, 1);
    skip_blanks();
    is_block ? arrow_types() : type();
    skip_blanks();
    if (!accept(is_block ? "}" : ")")) {
      fail_expecting(is_block ? "`->` or `}`" : "`)`", type_forms);
    }
    if (is_block) {
      finish(Kind::block_type, start);
    }
  } else {
    named_type();
  }
}

void Parser::named_type() {
  const Mark start = mark();
  const std::string_view name = leading_dotted_name(rest());
  if (name.empty() || name == "let") {
    fail_expecting("a type", type_forms);
  }
  take(TokenKind::type, name.size());
  if (name == "Map" || name == "Handle") {
    const Nested nested(*this);
    skip_blanks();
    type();
  }
  finish(Kind::named_type, start, name);
}

void Parser::bracket_type() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::brackets);
  take(TokenKind::punctuation, 1);
  skip_blanks();
  if (key_length() == 0 && !looking_at("...") && peek() != ']') {
    type();
    skip_blanks();
    if (!accept("]")) {
      fail_expecting("`]`", "a list has one type of element: [Int]");
    }
    finish(Kind::list_type, start);
    return;
  }
  bool is_open = false;
  while (next_item(start)) {
    const Mark field = mark();
    is_open = accept("...", TokenKind::symbol);
    if (is_open) {
      break;
    }
    if (key_length() == 0) {
      fail_expecting("a field and its type", "write [name: String, ip?: String, ...]");
    }
    key_label();
    const std::string_view name = drop_leaf().text;
    const bool is_optional = accept("?", TokenKind::symbol);
    take(TokenKind::punctuation, 1);
    skip_blanks();
    type();
    finish(Kind::field_type, field, name, is_optional);
  }
  if (is_open) {
    skip_blanks();
    accept(",");
    skip_blanks();
    if (!accept("]")) {
      fail_expecting("`]`", "`...` comes last in a record type");
    }
  }
  finish(Kind::record_type, start, {}, is_open);
}

void Parser::variant_type() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::parentheses);
  take(TokenKind::punctuation, 1);
  bool is_open = false;
  do {
    skip_blanks();
    const Mark field = mark();
    is_open = accept("...", TokenKind::symbol);
    if (!is_open) {
      if (peek() != '`') {
        fail_expecting("a tag", type_forms);
      }
      take_tag_name();
      const std::string_view name = drop_leaf().text;
      skip_blanks();
      if (peek() != '|' && peek() != '>') {
        type();
      }
      finish(Kind::field_type, field, name);
    }
    skip_blanks();
  } while (!is_open && accept("|"));
  if (!accept(">")) {
    fail_expecting(is_open ? "`>`" : "`|` or `>`", type_forms);
  }
  finish(Kind::variant_type, start, {}, is_open);
}

/// Leaves one node for each type between the arrows.
void Parser::arrow_types() {
  type();
  for (skip_blanks(); accept("->", TokenKind::symbol); skip_blanks()) {
    skip_lines();
    type();
  }
}

} // namespace leat::syntax
