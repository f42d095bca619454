// Quoted text, and the splices that it shares with bare words and expressions.
#include "base/text.hpp"
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"
#include "syntax/skimmer.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

namespace leat::syntax {
namespace {

std::optional<std::int32_t> read_hexadecimal(std::string_view digits) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, 16);
  const bool whole = error == std::errc() && end == digits.end() && !digits.starts_with('-');
  return whole ? std::optional(number) : std::nullopt;
}

} // namespace

void Parser::single_quoted() {
  const std::uint32_t opener = position_;
  const std::size_t marks = raw_quote_marks(rest());
  const std::size_t closer = find_closing_quote(text_, opener, marks);
  if (closer == std::string_view::npos) {
    take(TokenKind::string, rest().size());
    fail_unclosed(opener);
  }
  const Span span = take(TokenKind::string, closer + 1 + marks - opener);
  const std::string_view text = text_.substr(opener + marks + 1, closer - opener - marks - 1);
  leaf(Kind::text, span, text.contains('\r') ? keep(with_plain_line_ends(text)) : text);
}

void Parser::double_quoted() {
  const Mark start = mark();
  take(TokenKind::string, 1);
  bool spliced = false;
  while (true) {
    const std::uint32_t begin = position_;
    std::string decoded;
    bool differs = false;
    while (true) {
      std::uint32_t end = position_;
      while (at(end) != '"' && at(end) != '\\' && at(end) != '\0' && !starts_splice(end)) {
        ++end;
      }
      const std::string_view run = slice(take(TokenKind::string, end - position_));
      differs = differs || peek() == '\\' || run.contains('\r');
      if (differs) {
        decoded += with_plain_line_ends(run);
      }
      if (peek() != '\\') {
        break;
      }
      escape(decoded);
    }
    if (const Span span{begin, position_}; position_ > begin || (!spliced && peek() == '"')) {
      leaf(Kind::text, span, differs ? keep(std::move(decoded)) : slice(span));
    }
    if (peek() == '\0') {
      fail_unclosed(start.begin);
    }
    if (accept("\"", TokenKind::string)) {
      break;
    }
    splice();
    spliced = true;
  }
  if (spliced) {
    finish(Kind::interpolation, start);
  } else {
    top().span = {start.begin, position_};
  }
}

void Parser::escape(std::string& decoded) {
  constexpr std::string_view letters = "nrt0e\\\"$!";
  constexpr std::string_view meanings("\n\r\t\0\x1b\\\"$!", letters.size());
  const char letter = peek(1);
  if (letter == '\0') {
    take(TokenKind::escape, 1);
  } else if (const std::size_t place = letters.find(letter); place != std::string_view::npos) {
    decoded += meanings[place];
    take(TokenKind::escape, 2);
  } else if (letter == 'x') {
    const std::string_view digits = from(position_ + 2).substr(0, 2);
    const auto byte = read_hexadecimal(digits);
    if (!byte || digits.size() != 2) {
      fail(errors::bad_escape, ahead(2), "`\\x` takes two hexadecimal digits", "write `\\x1b`");
    }
    decoded += static_cast<char>(*byte);
    take(TokenKind::escape, 4);
  } else if (letter == 'u') {
    const std::size_t closer = rest().substr(0, 12).find('}');
    const bool braced = peek(2) == '{' && closer != std::string_view::npos;
    const auto code = braced ? read_hexadecimal(rest().substr(3, closer - 3)) : std::nullopt;
    if (!code || !utf8proc_codepoint_valid(*code)) {
      fail(errors::bad_escape, ahead(braced ? closer + 1 : 2),
           "`\\u` takes a Unicode character's number in braces", "write `\\u{e9}` for é");
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    decoded.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(*code, bytes.data()));
    take(TokenKind::escape, closer + 1);
  } else {
    const Span span = ahead(1 + character_size(from(position_ + 1)));
    fail(errors::bad_escape, span,
         continuation_at(position_) > 0 ? "a backslash cannot end a line in double quotes"
                                        : fmt::format("`{}` is not an escape", quote(span)),
         "write `\\\\` for a backslash, or use single quotes, which take no escapes");
  }
}

/// Other shells' splices count, so that they are refused rather than read as text.
bool Parser::starts_splice(std::uint32_t offset) const {
  const char after = at(offset + 1);
  if (at(offset) == '$') {
    return starts_name(after) || is_digit(after) || std::string_view("([{?@").contains(after);
  }
  return at(offset) == '!' &&
         (after == '{' || (after == '$' && (starts_name(at(offset + 2)) || at(offset + 2) == '(')));
}

void Parser::splice() {
  const Mark start = mark();
  if (looking_at("$[")) {
    bracketed_expression();
  } else if (!accept("!", TokenKind::symbol)) {
    variable();
  } else if (peek() == '$') {
    variable();
    finish(Kind::force, start);
  } else {
    block();
    finish(Kind::force, start);
    indexes(start);
  }
}

void Parser::variable() {
  const Mark start = mark();
  const bool delimited = peek(1) == '(';
  const std::string_view name = leading_name(from(position_ + (delimited ? 2 : 1)));
  if (name.empty() || (delimited && peek(2 + name.size()) != ')')) {
    refuse_foreign_splice();
  }
  leaf(Kind::variable, take(TokenKind::variable, name.size() + (delimited ? 3 : 1)), name);
  if (!delimited) {
    indexes(start);
  }
}

void Parser::indexes(Mark start) {
  constexpr std::string_view form = "a key is a name, a numeral, a quoted text, `$key` or "
                                    "`$[i + 1]`; before a `[` that is text, write `$(name)`";
  while (peek() == '[') {
    const Nested nested(*this, Enclosure::brackets);
    take(TokenKind::punctuation, 1);
    skip_blanks();
    if (ends_word(position_)) {
      fail_expecting("a key", peek() == ']'
                                  ? "for each element of a list, write $xs | map { |x| $x[name] }"
                                  : form);
    }
    value();
    if (top().kind != Kind::integer) {
      make_key();
    }
    skip_blanks();
    if (!accept("]")) {
      fail_expecting("`]` after the key", form);
    }
    finish(Kind::index, start);
  }
}

} // namespace leat::syntax
