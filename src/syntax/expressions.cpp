// Expressions: what stands inside `$[…]`, in a handler's bodies, and after `f(`.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <limits>

namespace leat::syntax {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  int tightness = 0;
};

/// Each stands before any that it starts with.
constexpr std::array<BinaryOperator, 15> binary_operators{{{"??", 0},
                                                           {"||", 1},
                                                           {"&&", 2},
                                                           {"==", 3},
                                                           {"!=", 3},
                                                           {"<=", 3},
                                                           {">=", 3},
                                                           {"<", 3},
                                                           {">", 3},
                                                           {"+", 4},
                                                           {"-", 4},
                                                           {"*", 5},
                                                           {"//", 5},
                                                           {"/", 5},
                                                           {"%", 5}}};

const BinaryOperator* leading_operator(std::string_view text) {
  if (text.empty() || text.front() == ']' || text.front() == ')') {
    return nullptr;
  }
  for (const BinaryOperator& candidate : binary_operators) {
    if (text.front() == candidate.spelling.front() && text.starts_with(candidate.spelling)) {
      return &candidate;
    }
  }
  return nullptr;
}

bool starts_numeral(std::string_view text) {
  text.remove_prefix(text.starts_with('.') ? 1 : 0);
  return !text.empty() && is_digit(text.front());
}

/// All that touches the numeral, so that `12px` is refused whole.
std::string_view leading_numeral(std::string_view text, bool hexadecimal) {
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool exponent_sign = !hexadecimal && (text[end] == '-' || text[end] == '+') &&
                               (text[end - 1] == 'e' || text[end - 1] == 'E');
    if (!is_digit(text[end]) && !starts_name(text[end]) && text[end] != '.' && !exponent_sign) {
      break;
    }
  }
  return text.substr(0, end);
}

} // namespace

void Parser::bracketed_expression() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::brackets);
  context_.opener = position_ + 1;
  take(TokenKind::punctuation, 2);
  skip_blanks();
  expression();
  close_expression("]");
  finish(Kind::expression, start);
}

void Parser::close_expression(std::string_view closer) {
  skip_blanks();
  if (!accept(closer)) {
    refuse_operator(closer);
  }
}

void Parser::expression() {
  operation_chain(0, true);
}

/// After a statement, `&&` and `||` join statements, as they do after any other.
void Parser::statement_expression() {
  operation_chain(0, false);
}

void Parser::operation_chain(int loosest, bool logic) {
  const Mark start = mark();
  unary();
  while (true) {
    skip_blanks();
    const BinaryOperator* found = leading_operator(from(next_significant()));
    if (found == nullptr || found->tightness < loosest) {
      return;
    }
    const bool is_logic = found->tightness == 1 || found->tightness == 2;
    const bool is_default = found->tightness == 0;
    const bool redirects =
        looking_at(">>") || looking_at(">&") || looking_at(">~") || looking_at("<<");
    if ((is_logic && !logic) || (peek() == '\n' && !is_logic && !is_default) || redirects) {
      return;
    }
    skip_lines();
    const Span symbol = take(TokenKind::symbol, found->spelling.size());
    need_operand(symbol, "an operand");
    if (is_default) {
      const Nested nested(*this);
      with_stack_room([&] { operation_chain(0, logic); });
      finish(Kind::defaulted, start);
    } else {
      operation_chain(found->tightness + 1, logic);
      finish(Kind::binary, start, slice(symbol));
    }
  }
}

void Parser::unary() {
  const Mark start = mark();
  const bool is_not = peek() == 'n' && name_here() == "not";
  if (peek() == '+' && starts_numeral(from(position_ + 1))) {
    take(TokenKind::symbol, 1);
    numeral(start, false);
    return;
  }
  if (peek() != '-' && !is_not) {
    postfix();
    return;
  }
  const Span symbol = is_not ? take(TokenKind::keyword, 3) : take(TokenKind::symbol, 1);
  skip_blanks();
  if (!is_not && starts_numeral(rest())) {
    numeral(start, true);
    return;
  }
  if (peek() == '(') {
    postfix();
  } else {
    const Nested nested(*this);
    with_stack_room([&] { unary(); });
  }
  finish(Kind::unary, start, slice(symbol));
}

void Parser::postfix() {
  const Mark start = mark();
  with_stack_room([&] { primary(); });
  while (position_ == token_end_) {
    if (peek() == '(') {
      arguments();
      finish(Kind::application, start);
    } else if (peek() == '.' && starts_name(peek(1))) {
      take(TokenKind::punctuation, 1);
      take_leaf(Kind::label, TokenKind::label, name_here().size());
      finish(Kind::member, start);
    } else if (peek() == '[') {
      if (top().kind == Kind::variable && starts_name(at(start.begin))) {
        fail_with_fix(errors::unexpected, top().span, "indexing takes a `$`, even in an expression",
                      fmt::format("${}", top().text));
      }
      indexes(start);
    } else if (peek() == '?' && peek(1) != '?' && top().kind == Kind::index) {
      take(TokenKind::symbol, 1);
      finish(Kind::optional, start);
    } else {
      return;
    }
  }
}

void Parser::arguments() {
  const Nested nested(*this, Enclosure::parentheses);
  take(TokenKind::punctuation, 1);
  skip_blanks();
  while (peek() != ')') {
    expression();
    if (!accept(",")) {
      break;
    }
    skip_blanks();
  }
  close_expression(")");
}

bool Parser::at_expression_atom() const {
  return (starts_name(peek()) && name_here() != "with") || starts_numeral(rest()) ||
         (peek() == '-' && starts_numeral(from(position_ + 1))) || starts_splice(position_) ||
         std::string_view("'\"#`([{").contains(peek());
}

void Parser::primary() {
  const char next = peek();
  if (starts_name(next)) {
    named_primary();
  } else if (starts_numeral(rest())) {
    numeral(mark(), false);
  } else if (starts_splice(position_)) {
    splice();
  } else if (next == '(') {
    parenthesised_expression();
  } else if (next == '\'' || raw_quote_marks(rest()) > 0) {
    single_quoted();
  } else if (next == '"') {
    double_quoted();
  } else if (next == '[') {
    collection(Notation::expression);
  } else if (next == '{') {
    block();
  } else if (next == '`') {
    tag(Notation::expression);
  } else if (next == '!') {
    fail_with_fix(errors::unexpected, ahead(1), "`!` runs a block; it does not negate", "not ",
                  "write `not ok`");
  } else {
    fail_expecting("a value", "an expression holds names, numerals, quoted text and operators");
  }
}

void Parser::named_primary() {
  const std::string_view name = name_here();
  if (name == "true" || name == "false") {
    take_leaf(Kind::boolean, TokenKind::constant, name.size());
  } else if (name == "resume") {
    const Nested nested(*this);
    resume(Notation::expression);
  } else if (name == "handle" && is_space(peek(name.size())) && at_handle()) {
    const Nested nested(*this);
    handle();
  } else if (name == "with") {
    fail_expecting("a value", "`with` is reserved for `handle` and `resume`");
  } else {
    take_leaf(Kind::variable, TokenKind::variable, name.size());
  }
}

void Parser::parenthesised_expression() {
  if (looking_at("()")) {
    group();
    return;
  }
  const Nested nested(*this, Enclosure::parentheses);
  take(TokenKind::punctuation, 1);
  skip_blanks();
  expression();
  close_expression(")");
}

void Parser::numeral(Mark start, bool negative) {
  const bool hexadecimal = looking_at("0x") || looking_at("0X");
  const std::string_view written = leading_numeral(rest(), hexadecimal);
  const Span span{start.begin, take(TokenKind::number, written.size()).end};
  const std::string_view digits = written.substr(hexadecimal ? 2 : 0);
  const std::string_view sign = negative ? "-" : "";
  const bool as_written = span.end - span.begin == sign.size() + written.size();

  std::uint64_t size = 0;
  const auto whole = std::from_chars(digits.begin(), digits.end(), size, hexadecimal ? 16 : 10);
  if (whole.ptr == digits.end() && !digits.empty()) {
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    if (whole.ec != std::errc() || size > largest + (negative ? 1 : 0)) {
      fail(errors::bad_number, span, "this numeral does not fit an Int's 64 bits",
           "write it with a point for a Float, or in quotes for a text");
    }
    const bool plain = as_written && (written.front() != '0' || slice(span) == "0");
    leaf(Kind::integer, span,
         plain ? slice(span) : keep(fmt::format("{}{}", size == 0 ? "" : sign, size)));
    return;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(written.begin(), written.end(), number);
  if (end != written.end() || error != std::errc()) {
    fail(errors::bad_number, span,
         end == written.end() ? "this numeral is out of a Float's range"
                              : fmt::format("`{}` is not a numeral", quote(span)),
         "write numerals as 42, 2.5, 1e6 or 0xff, and text in quotes");
  }
  leaf(Kind::floating, span, as_written ? slice(span) : keep(fmt::format("{}{}", sign, written)));
}

} // namespace leat::syntax
