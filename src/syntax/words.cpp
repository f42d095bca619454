// Values among words: atoms, tags, and words made of pieces that touch.
#include "syntax/grammar.hpp"
#include "syntax/skimmer.hpp"

#include <algorithm>

namespace leat::syntax {
namespace {

/// Every other byte is text wherever it stands inside a bare word.
constexpr ByteSet may_be_special(" \t\r\n;|<>&\\{}()[],:'\"#$!*`~", ByteSet::with_end);

/// Drops each backslash, and a line end after one.
std::string remove_backslashes(std::string_view written) {
  std::string text;
  for (std::size_t place = 0; place < written.size(); ++place) {
    if (written[place] != '\\') {
      text += written[place];
    } else if (written.substr(++place).starts_with("\r\n")) {
      ++place;
    } else if (written[place] != '\n') {
      text += written[place];
    }
  }
  return text;
}

} // namespace

void Parser::argument() {
  const Mark start = mark();
  if (looking_at("...") && (peek(3) == '$' || peek(3) == '[' || peek(3) == '!')) {
    take(TokenKind::symbol, 3);
    value();
    finish(Kind::spread, start);
  } else {
    value();
  }
}

void Parser::value() {
  const Mark start = mark();
  with_stack_room([&] { atom(); });
  const std::uint32_t next = next_significant();
  if (at(next) != '?' || at(next + 1) != '?') {
    return;
  }
  const bool after_text = top().kind == Kind::text && top().marked;
  if (top().kind != Kind::index && (after_text || !ends_word(next + 2))) {
    return;
  }
  skip_lines();
  const Nested nested(*this);
  need_operand(take(TokenKind::symbol, 2), "a default");
  with_stack_room([&] { value(); });
  finish(Kind::defaulted, start);
}

void Parser::atom() {
  const Mark start = mark();
  if (ends_word(position_)) {
    fail_expecting("a value", "if it is meant as text, quote it");
  }
  if (peek() == '`') {
    tag(Notation::words);
    return;
  }
  if (peek() == '[') {
    collection(Notation::words);
  } else if (peek() == '(') {
    group();
    indexes(start);
  } else if (opens_block(position_)) {
    block();
  } else {
    if (starts_name(peek()) && at_call_form() && !stands_alone("param", position_)) {
      refuse_call_form();
    }
    word();
    return;
  }
  if (!ends_word(position_) && !(context_.in_condition && looking_at("els"))) {
    fail_expecting("a space",
                   at(start.begin) == '['
                       ? "brackets make a list: quote a pattern, as in `grep '[a-z]+'` "
                         "or `glob '[a-z]*'`, and to index a list, bind it with `let` first"
                       : "only quotes, splices and bare text join into one word");
  }
}

void Parser::take_tag_name() {
  const std::string_view name = leading_name(from(position_ + 1));
  if (name.empty() || peek(1 + name.size()) == '`') {
    refuse_backquote(position_);
  }
  leaf(Kind::tag, take(TokenKind::tag, 1 + name.size()), name);
}

void Parser::tag(Notation notation) {
  const Mark start = mark();
  take_tag_name();
  if (notation == Notation::words && !ends_word(position_) && peek() != '(') {
    fail_expecting("a space after the tag", "a tag is a backquote and a name, as in `ok 1");
  }
  skip_blanks();
  const bool has_payload =
      notation == Notation::expression
          ? at_expression_atom()
          : !at_stage_end() && !at_redirect() && !(context_.in_condition && opens_block(position_));
  if (!has_payload) {
    return;
  }
  // The tag is made again after its payload, since children come first.
  const std::string_view name = drop_leaf().text;
  const auto payload = [&] { notation == Notation::expression ? unary() : value(); };
  if (std::string_view("[({").contains(peek())) {
    payload();
  } else {
    const Nested nested(*this);
    payload();
  }
  finish(Kind::tag, start, name);
}

void Parser::word(std::optional<std::uint32_t> assigned_from) {
  const Mark start = mark();
  WordState state{.is_flag = peek() == '-', .assigned_from = assigned_from};
  if (peek() == '~' && (peek(1) == '/' || ends_word(position_ + 1))) {
    take_leaf(Kind::home, TokenKind::wildcard, 1);
  }
  while (bare_text(state)) {
    piece(state);
    if (count_since(start) == 1 && top().kind == Kind::index && peek() == '?') {
      if (peek(1) == '?') {
        return;
      }
      if (ends_word(position_ + 1)) {
        take(TokenKind::symbol, 1);
        finish(Kind::optional, start);
        return;
      }
    }
  }
  if (count_since(start) != 1 || top().kind == Kind::home || top().kind == Kind::wildcard ||
      top().kind == Kind::alternatives) {
    finish(Kind::word, start);
  } else if (Node& only = top(); only.kind == Kind::text && only.marked) {
    only.kind = bare_word_kind(slice(only.span));
    only.marked = only.kind == Kind::text;
    if (!only.marked) {
      rename_token(start.begin,
                   only.kind == Kind::boolean ? TokenKind::constant : TokenKind::number);
    }
  }
}

bool Parser::starts_piece(std::uint32_t offset, const WordState& state) {
  switch (at(offset)) {
  case '\'':
  case '"':
    return true;
  case '#':
    return (offset == position_ || at(offset - 1) != '#') && raw_quote_marks(from(offset)) > 0;
  case '*':
    return !state.is_flag;
  case '~':
    return state.assigned_from &&
           (offset == state.assigned_from || (at(offset - 1) == ':' && at(offset - 2) != '\\')) &&
           (at(offset + 1) == '/' || at(offset + 1) == ':' || ends_word(offset + 1));
  case '{':
    return starts_alternatives(offset);
  default:
    return starts_splice(offset);
  }
}

void Parser::piece(WordState& state) {
  switch (peek()) {
  case '\'':
  case '#':
    single_quoted();
    break;
  case '"':
    double_quoted();
    break;
  case '*':
    take_leaf(Kind::wildcard, TokenKind::wildcard, peek(1) == '*' ? 2 : 1);
    break;
  case '~':
    take_leaf(Kind::home, TokenKind::wildcard, 1);
    break;
  case '{':
    with_stack_room([&] { alternatives(state); });
    break;
  default:
    splice();
  }
}

/// Reads any bare text at the cursor, and says whether another piece of the word follows.
bool Parser::bare_text(WordState& state) {
  std::uint32_t end = position_;
  bool escaped = false;
  bool more = false;
  for (;; ++end) {
    while (!may_be_special(at(end))) {
      ++end;
    }
    const char next = at(end);
    const bool closes = next == '}' || next == ']' || next == ')';
    if (state.open_brackets > 0 && (closes || (next == ',' && !is_space(at(end + 1))))) {
      state.open_brackets -= closes ? 1 : 0;
      continue;
    }
    if (state.is_choice && (next == ',' || next == '}')) {
      break;
    }
    if (ends_word(end)) {
      break;
    }
    if (starts_piece(end, state)) {
      more = true;
      break;
    }
    if (next == '`') {
      refuse_backquote(end);
    } else if (next == '{' || next == '[' || next == '(') {
      ++state.open_brackets;
    } else if (next == '\\') {
      const std::size_t length = std::max<std::size_t>(continuation_at(end), 2);
      if (at(end + length - 1) == '\0' || (continuation_at(end) > 0 && at(end + length) == '\0')) {
        position_ = end + 1;
        fail_dangling({end, end + 1}, "another line");
      }
      escaped = true;
      end += length - 1;
    }
  }
  if (end > position_) {
    const Span span = take(TokenKind::word, end - position_);
    leaf(Kind::text, span, escaped ? keep(remove_backslashes(slice(span))) : slice(span), true);
  }
  return more;
}

/// Whether the `{` has a `}` in the same word, and a comma of its own between them.
bool Parser::starts_alternatives(std::uint32_t offset) {
  Skimmer skimmer(text_, offset);
  bool has_comma = false;
  while (skimmer.step() && !skimmer.open().empty()) {
    const std::uint32_t place = skimmer.position();
    if (skimmer.open().size() > deepest_nesting) {
      fail_too_deep();
    }
    const std::uint32_t innermost = skimmer.open().back();
    const bool spliced =
        at(innermost) == '"' || (innermost > offset && starts_splice(innermost - 1));
    if (!spliced && (is_space(at(place)) || std::string_view(";|<>").contains(at(place)))) {
      return false;
    }
    has_comma = has_comma || (innermost == offset && at(place) == ',');
  }
  return has_comma && skimmer.open().empty();
}

void Parser::alternatives(const WordState& outer) {
  const Mark start = mark();
  const Nested nested(*this, Enclosure::braces);
  do {
    take(TokenKind::wildcard, 1);
    const Mark choice = mark();
    WordState state{.is_flag = outer.is_flag, .is_choice = true};
    while (bare_text(state)) {
      piece(state);
    }
    finish(Kind::word, choice);
  } while (peek() == ',');
  if (!accept("}", TokenKind::wildcard)) {
    fail_expecting("`,` or `}`", "quote the braces if they are meant as text");
  }
  finish(Kind::alternatives, start);
}

/// Takes a bare numeral or Boolean as the text that it is written with.
void Parser::make_text(NodeId literal) {
  Node& node = tree_.nodes[literal];
  if (node.kind == Kind::integer || node.kind == Kind::floating || node.kind == Kind::boolean) {
    node.kind = Kind::text;
    node.marked = true;
    rename_token(node.span.begin, TokenKind::word);
  }
}

} // namespace leat::syntax
