// `effect`, `handle` and `resume`.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::syntax {
namespace {

constexpr std::string_view operation_form = "declare an operation as `read : Int -> String`";
constexpr std::string_view clause_form =
    "a clause is `read(n) => n * 10`, or `read(n) => { … }` to run statements";
constexpr std::string_view handle_form = "write `handle { … } with Net as net { read(n) => … }`";

} // namespace

void Parser::effect_declaration() {
  const Mark start = mark();
  take(TokenKind::keyword, 6);
  skip_blanks();
  take_leaf(Kind::label, TokenKind::type, name_here().size());
  skip_lines();
  const Nested nested(*this, Enclosure::braces);
  take(TokenKind::punctuation, 1);
  for (bool first = true; next_member(first, operation_form); first = false) {
    operation();
  }
  finish(Kind::effect_declaration, start);
}

/// Passes the separator before an operation or a clause. At `}` it takes that and gives false.
bool Parser::next_member(bool first, std::string_view hint) {
  skip_blanks();
  if (!first && peek() != '\n' && peek() != '}' && !accept(",") && !accept(";")) {
    fail_expecting("a new line, `,` or `}`", hint);
  }
  skip_lines();
  return !accept("}");
}

void Parser::operation_name() {
  const std::string_view name = name_here();
  if (name.empty() || is_keyword("let", position_)) {
    fail_expecting("an operation's name or `}`", "an effect and its handler list only operations");
  }
  if (is_reserved(name)) {
    fail(errors::reserved, ahead(name.size()),
         fmt::format("`{}` is reserved for effect handlers, and cannot name an operation", name),
         "choose another name for the operation");
  }
  take_leaf(Kind::label, TokenKind::label, name.size());
  skip_blanks();
}

void Parser::operation() {
  const Mark start = mark();
  const bool is_control = is_keyword("ctl", position_) &&
                          starts_name(at(text_.find_first_not_of(" \t\r", position_ + 3)));
  if (is_control) {
    take(TokenKind::keyword, 3);
    skip_blanks();
  }
  operation_name();
  if (!accept(":")) {
    fail_expecting("`:` and the operation's type", operation_form);
  }
  skip_blanks();
  arrow_types();
  if (count_since(start) == 2) {
    fail_with_fix(errors::unexpected, top().span, "an operation takes at least one argument",
                  fmt::format("Unit -> {}", slice(top().span)));
  }
  finish(Kind::operation, start, {}, is_control);
}

/// `handle` is not reserved: `handle $request`, with no `with` in sight, calls a binding.
bool Parser::at_handle() const {
  constexpr std::size_t farthest = 1000;
  const std::string_view near = from(position_ + 6).substr(0, farthest);
  const std::string_view line = near.substr(0, near.find('\n'));
  const std::size_t first = line.find_first_not_of(" \t\r");
  if (first == std::string_view::npos || std::string_view("{(#\\").contains(line[first])) {
    return true;
  }
  const std::string_view name = leading_dotted_name(line.substr(first));
  const std::size_t next_line = near.find_first_not_of(" \t\r\n", line.size());
  return line.substr(first + name.size()).starts_with('(') || line.contains(" with") ||
         (next_line != std::string_view::npos && leading_name(near.substr(next_line)) == "with") ||
         line.size() == farthest || std::string_view("{[(").contains(line.back());
}

void Parser::handle() {
  const Mark start = mark();
  const Span keyword = take(TokenKind::keyword, 6);
  need_operand(keyword, "a body");
  body();
  if (!accept_keyword("with")) {
    if (at(next_significant()) == '\0') {
      SyntaxError error = make_error(errors::unexpected, {file_, keyword},
                                     "this `handle` has no `with`", handle_form);
      error.at_end = true;
      throw std::move(error);
    }
    skip_blanks();
    fail_expecting("`with` after the handled body", handle_form);
  }
  handler_heading();
  skip_lines();
  if (peek() != '{') {
    fail_expecting("`{` and the clauses", handle_form);
  }
  const Nested nested(*this, Enclosure::braces);
  take(TokenKind::punctuation, 1);
  for (bool first = true; next_member(first, clause_form); first = false) {
    clause();
  }
  finish(Kind::handle, start);
}

/// `Net as net` or `(Counter init 0) as counter`, which leaves three nodes.
void Parser::handler_heading() {
  const auto effect_name = [&] {
    skip_blanks();
    const std::string_view name = leading_dotted_name(rest());
    if (name.empty()) {
      fail_expecting("an effect's name", handle_form);
    }
    take_leaf(Kind::label, TokenKind::type, name.size());
    return name;
  };
  skip_blanks();
  const std::uint32_t begin = position_;
  std::string_view name;
  if (peek() == '(') {
    const Nested nested(*this, Enclosure::parentheses);
    take(TokenKind::punctuation, 1);
    name = effect_name();
    const bool announced = accept_keyword("init");
    skip_blanks();
    peek() == ')' && !announced ? omitted() : operand(Notation::words);
    skip_blanks();
    if (!accept(")")) {
      fail_expecting("`)`", "the parameter starts as one value: `(Counter init $[n + 1])`");
    }
  } else {
    name = effect_name();
    omitted();
  }
  if (!accept_keyword("as")) {
    const Span written{begin, token_end_};
    std::string binder(name.substr(name.rfind('.') + 1));
    std::ranges::transform(binder, binder.begin(), [](char letter) {
      return is_letter(letter) ? static_cast<char>(letter | ' ') : letter;
    });
    if (is_keyword("init", next_significant())) {
      fail(errors::missing_binder, written, "an effect and its parameter go in parentheses",
           fmt::format("write `with ({} init 0) as {}`", name, binder));
    }
    fail_with_fix(errors::missing_binder, written,
                  "this `handle` needs `as` and a name for its capability",
                  fmt::format("{} as {}", slice(written), binder));
  }
  skip_blanks();
  name_pattern();
  top().kind = Kind::name_pattern;
}

/// An expression, or statements in braces. Their node's span takes in the braces.
void Parser::body() {
  const std::size_t inside = text_.find_first_not_of(" \t\r", position_ + 1);
  if (peek() != '{' || at(inside) == '|') {
    expression();
    return;
  }
  const Nested nested(*this, Enclosure::braces);
  take(TokenKind::punctuation, 1);
  block_body();
  top().span = {context_.opener, take(TokenKind::punctuation, 1).end};
}

void Parser::clause() {
  const Mark start = mark();
  operation_name();
  if (peek() != '(') {
    fail_expecting("`(` and the clause's parameters", clause_form);
  }
  clause_parameters();
  skip_blanks();
  if (!looking_at("=>")) {
    fail_expecting("`=>`", clause_form);
  }
  need_operand(take(TokenKind::symbol, 2), "the clause's body");
  body();
  finish(Kind::clause, start);
}

void Parser::clause_parameters() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::parentheses);
  take(TokenKind::punctuation, 1);
  skip_blanks();
  if (peek() == ')') {
    leaf(Kind::wildcard_pattern, ahead(0), "_");
  }
  while (peek() != ')') {
    typed_pattern();
    skip_blanks();
    if (peek() != ')' && !accept(",")) {
      fail_expecting("`,` or `)`", "write `put(key, value) => …`");
    }
    skip_blanks();
  }
  take(TokenKind::punctuation, 1);
  finish(Kind::parameters, start);
}

void Parser::resume(Notation notation) {
  const Mark start = mark();
  take(TokenKind::keyword, 6);
  skip_blanks();
  const bool outer = std::exchange(context_.with_ends_stage, true);
  const bool has_value =
      notation == Notation::words ? !at_stage_end() : at_expression_atom() || peek() == '-';
  has_value ? operand(notation) : omitted();
  context_.with_ends_stage = outer;
  if (accept_keyword("with")) {
    need_operand({token_end_ - 4, token_end_}, "the new parameter");
    operand(notation);
  } else {
    omitted();
  }
  finish(Kind::resume, start);
}

/// One value. Even among words, `param + 1` and `f(x)` can only be meant as expressions.
void Parser::operand(Notation notation) {
  notation == Notation::expression || at_call_form() ? expression() : value();
}

} // namespace leat::syntax
