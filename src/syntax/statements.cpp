// Statements, pipelines, calls and blocks.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <algorithm>

namespace leat::syntax {

/// Passes separators, and says whether a statement follows in this list.
bool Parser::skip_to_statement() {
  skip_lines();
  while (accept(";")) {
    skip_lines();
  }
  return peek() != '\0' && (peek() != '}' || context_.enclosure == Enclosure::file);
}

void Parser::statement() {
  if (is_keyword("let", position_)) {
    binding();
  } else if (context_.enclosure != Enclosure::file) {
    chain();
  } else if (at_declaration("type", '=')) {
    type_declaration();
  } else if (at_declaration("effect", '{')) {
    effect_declaration();
  } else {
    chain();
  }
}

void Parser::end_statement(Mark start) {
  skip_blanks();
  const bool at_top = context_.enclosure == Enclosure::file;
  if (peek() == '\n' || peek() == ';' || peek() == '\0' || (peek() == '}' && !at_top)) {
    return;
  }
  const bool is_job = top().kind != Kind::let && top().kind != Kind::type_declaration &&
                      top().kind != Kind::effect_declaration;
  if (options_.background_jobs && at_top && is_job && accept("&", TokenKind::symbol)) {
    finish(Kind::background, start);
    return;
  }
  refuse_trailing_text();
}

void Parser::binding() {
  const Mark start = mark();
  take(TokenKind::keyword, 3);
  skip_blanks();
  typed_pattern();
  skip_blanks();
  if (peek() != '=') {
    fail_expecting("`=`", "write `let name = value`, or for a function `let name = { |x| … }`");
  }
  const bool space_before = is_space(at(position_ - 1));
  if (!space_before || !(is_space(peek(1)) || peek(1) == '\0')) {
    fail_with_fix(errors::foreign_assignment, {token_end_, position_ + (peek(1) == ' ' ? 2 : 1)},
                  "the `=` of a `let` needs a space on each side", " = ", "write `let x = 1`");
  }
  need_operand(take(TokenKind::symbol, 1), "a value");
  chain();
  finish(Kind::let, start);
}

/// Moves to what follows an operator, which may be on a later line.
void Parser::need_operand(Span symbol, std::string_view wanted) {
  skip_blanks();
  const bool line_ended = peek() == '\n';
  skip_lines();
  if (at_stage_end() || (line_ended && is_keyword("let", position_))) {
    fail_dangling(symbol, wanted);
  }
}

void Parser::chain() {
  const Mark start = mark();
  pipeline();
  while (true) {
    const std::uint32_t next = next_significant();
    const bool both = has_at(next, "&&");
    const bool either = has_at(next, "||");
    if (!both && !either && !stands_alone("?", next)) {
      return;
    }
    skip_lines();
    const Span symbol = take(TokenKind::symbol, both || either ? 2 : 1);
    need_operand(symbol, "a command");
    pipeline();
    finish(both ? Kind::conjunction : Kind::fallback, start, slice(symbol));
  }
}

void Parser::pipeline() {
  const Mark start = mark();
  stage();
  for (auto next = next_significant(); at(next) == '|' && at(next + 1) != '|';
       next = next_significant()) {
    skip_lines();
    if (peek(1) == '&') {
      refuse_foreign_redirect();
    }
    need_operand(take(TokenKind::symbol, 1), "another stage");
    stage();
  }
  if (count_since(start) > 1) {
    finish(Kind::pipeline, start);
  }
}

bool Parser::at_stage_end() const {
  switch (peek()) {
  case '<':
  case '>':
    return false;
  case '&':
    return peek(1) != '>' && ends_word(position_);
  case '?':
    return ends_word(position_ + 1);
  case 'w':
    return context_.with_ends_stage && is_keyword("with", position_);
  default:
    return ends_word(position_);
  }
}

void Parser::stage(LoneWord lone_word) {
  const Mark start = mark();
  const std::size_t first_decoration = decorations_.size();
  while ((lone_word == LoneWord::command && assignment()) || redirect(first_decoration)) {
    skip_blanks();
  }
  if (at_stage_end()) {
    refuse_lone_decoration(first_decoration);
  }
  with_stack_room([&] { stage_body(lone_word, first_decoration); });
  skip_blanks();
  while (redirect(first_decoration)) {
    skip_blanks();
  }
  if (decorations_.size() > first_decoration) {
    const auto first = decorations_.begin() + static_cast<std::ptrdiff_t>(first_decoration);
    stack_.insert(stack_.end(), first, decorations_.end());
    decorations_.resize(first_decoration);
    refuse_bare_comparison(start);
    finish(Kind::decorated, start);
  }
}

void Parser::stage_body(LoneWord lone_word, std::size_t first_decoration) {
  const std::string_view name = name_here();
  const bool keyword = !name.empty() && is_keyword(name, position_);
  if (keyword && name == "if") {
    conditional();
  } else if (keyword && name == "case") {
    case_of();
  } else if (keyword && name == "return") {
    return_value();
  } else if (keyword && name == "resume") {
    resume(Notation::words);
  } else if (keyword && name == "handle" && at_handle()) {
    handle();
  } else {
    if (keyword && lone_word == LoneWord::command) {
      refuse_foreign_command();
    }
    if (at_call_form()) {
      statement_expression();
    } else {
      call(lone_word, first_decoration);
    }
  }
}

/// Whether an expression starts here among words: `f(…)`, `a.b(…)` or `param`.
bool Parser::at_call_form() const {
  const std::size_t length = name_here().size();
  const char after = peek(peek(length) == '.' ? leading_dotted_name(rest()).size() : length);
  return length > 0 && (after == '(' || stands_alone("param", position_));
}

void Parser::call(LoneWord lone_word, std::size_t first_decoration) {
  const Mark start = mark();
  const bool is_command = head(lone_word);
  const std::string_view name = top().kind == Kind::command_name ? top().text : "";
  for (; !at_stage_end(); skip_blanks()) {
    if (peek() == '{') {
      refuse_tight_block(name);
    }
    if (name == "export" && !assigned_name().empty()) {
      word(position_ + static_cast<std::uint32_t>(assigned_name().size()) + 1);
    } else if (!redirect(first_decoration)) {
      argument();
    }
  }
  if (is_command || count_since(start) > 1) {
    finish_at_child(Kind::call, start);
  }
}

/// Reads a stage's first word, and says whether it runs even without arguments.
bool Parser::head(LoneWord lone_word) {
  const Mark start = mark();
  if (peek() == '^' && !ends_word(position_ + 1)) {
    take(TokenKind::symbol, 1);
    word();
    make_text(stack_.back());
    if (top().kind == Kind::text) {
      rename_token(top().span.begin, TokenKind::command);
    }
    finish(Kind::program_name, start);
    skip_blanks();
    return true;
  }
  if (looking_at("...$")) {
    fail(errors::misplaced, ahead(3), "a spread cannot stand first in a command",
         "name the program apart: ^$words[0] ...!{drop 1 $words}");
  }
  value();
  skip_blanks();
  const bool alone = at_stage_end();
  if (alone && lone_word == LoneWord::value) {
    return false;
  }
  refuse_foreign_head(start, alone);
  if (top().kind == Kind::text && top().marked) {
    name_command(start);
    return true;
  }
  if (top().kind != Kind::word) {
    return false;
  }
  // `$dir/tool` and `gcc-$version` name programs, but `$stem.txt` is a value.
  const auto pieces = tree_.children(stack_.back());
  return std::ranges::any_of(pieces, [&](NodeId piece) {
    return tree_[piece].marked && (piece == pieces.front() || tree_[piece].text.contains('/'));
  });
}

void Parser::name_command(Mark start) {
  rename_token(start.begin, TokenKind::command);
  const std::string_view name = top().text;
  if (name.contains('/')) {
    finish(Kind::program_name, start);
    return;
  }
  top().kind = Kind::command_name;
  top().marked = false;
  if (!name.contains('.') || leading_dotted_name(slice(top().span)) != name) {
    return;
  }
  top().text = leading_name(name);
  top().span.end = start.begin + static_cast<std::uint32_t>(top().text.size());
  while (top().span.end < start.begin + name.size()) {
    const std::uint32_t begin = top().span.end + 1;
    const std::string_view label = leading_name(from(begin));
    leaf(Kind::label, {begin, begin + static_cast<std::uint32_t>(label.size())}, label);
  }
  finish(Kind::dotted_name, start, name);
}

void Parser::block() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::braces);
  take(TokenKind::punctuation, 1);
  parameters();
  block_body();
  take(TokenKind::punctuation, 1);
  finish(Kind::block, start);
}

/// The statements up to a block's `}`, which is left for the caller.
void Parser::block_body() {
  skip_lines();
  const Mark start = mark();
  while (skip_to_statement()) {
    recovering_statement();
  }
  if (peek() != '}') {
    fail_unclosed(context_.opener);
  }
  finish(Kind::statements, start);
}

/// `()`, or `( statement )` in a value's place.
void Parser::group() {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::parentheses);
  if (accept("()", TokenKind::constant)) {
    finish(Kind::unit, start);
    return;
  }
  take(TokenKind::punctuation, 1);
  finish(Kind::parameters, mark());
  skip_blanks();
  const Mark inside = mark();
  chain();
  finish(Kind::statements, inside);
  if (!accept(")")) {
    fail_expecting("`)`", "parentheses hold one statement; put several in `!{ … }`, and for "
                          "another folder write `within [dir: D] { … }`");
  }
  finish(Kind::block, start);
  finish(Kind::force, start);
}

} // namespace leat::syntax
