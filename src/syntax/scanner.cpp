#include "syntax/scanner.hpp"

#include "base/text.hpp"
#include "syntax/errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::syntax {

SyntaxError make_error(const ErrorCode& code, Location location, std::string_view message,
                       std::string_view hint) {
  SyntaxError error;
  error.diagnostic = {.code = std::string(code.id),
                      .message = std::string(message),
                      .labels = {{std::move(location), ""}},
                      .hint = std::string(hint)};
  return error;
}

SyntaxError unclosed_error(const SourcePtr& file, std::uint32_t opener) {
  const std::string_view text = std::string_view(file->text()).substr(opener);
  const std::size_t marks = raw_quote_marks(text);
  const std::string_view opening = text.substr(0, marks + 1);
  constexpr std::string_view pairs = "{}[]()<>\"\"''";
  const std::string closing = pairs[pairs.find(opening.back()) + 1] + std::string(marks, '#');
  std::string hint = fmt::format("close it with `{}`", excerpt(closing));
  if (opening == "'") {
    hint += "; for an apostrophe, write \"it's\" or it\\'s";
  }
  const Span span{opener, opener + static_cast<std::uint32_t>(opening.size())};
  return make_error(errors::unclosed, {file, span},
                    fmt::format("this `{}` is never closed", excerpt(opening)), hint);
}

Scanner::Scanner(SourcePtr file, std::vector<Token>* tokens)
    : file_(std::move(file)), text_(file_->text()), position_(file_->line_span(1).begin),
      token_end_(position_), tokens_(tokens) {}

void Scanner::rename_token(std::uint32_t offset, TokenKind kind) {
  if (tokens_ == nullptr) {
    return;
  }
  const auto token = std::ranges::partition_point(
      *tokens_, [&](const Token& earlier) { return earlier.span.begin < offset; });
  if (token != tokens_->end()) {
    token->kind = kind;
  }
}

bool Scanner::starts_comment(std::size_t offset) const {
  return at(offset) == '#' && raw_quote_marks(from(offset)) == 0;
}

std::uint32_t Scanner::line_end(std::size_t offset) const {
  const std::size_t end = std::min(text_.find('\n', offset), text_.size());
  return static_cast<std::uint32_t>(end > offset && text_[end - 1] == '\r' ? end - 1 : end);
}

std::size_t Scanner::continuation_at(std::size_t offset) const {
  if (at(offset) != '\\') {
    return 0;
  }
  const std::size_t feed = at(offset + 1) == '\r' ? 2 : 1;
  return at(offset + feed) == '\n' ? feed + 1 : 0;
}

/// It would look like a line end, while its line went on as arguments or as a comment.
void Scanner::refuse_lone_return(Span span) const {
  const std::size_t found = slice(span).find('\r');
  if (found == std::string_view::npos) {
    return;
  }
  const auto offset = static_cast<std::uint32_t>(span.begin + found);
  if (const char after = at(offset + 1); after != '\n' && after != '\r' && after != '\0') {
    fail(errors::not_text, {offset, offset + 1}, "a carriage return alone does not end a line",
         "save the script with LF or CRLF line ends; in double quotes, write \\r");
  }
}

void Scanner::skip_more_space(bool across_lines) {
  while (true) {
    const char next = peek();
    if (is_blank(next) || (next == '\n' && across_lines)) {
      refuse_lone_return(ahead(1));
      ++position_;
    } else if (starts_comment(position_)) {
      refuse_lone_return({position_, line_end(position_)});
      comments_.push_back({position_, line_end(position_)});
      if (tokens_ != nullptr) {
        tokens_->push_back({TokenKind::comment, comments_.back()});
      }
      position_ = comments_.back().end;
    } else if (const std::size_t length = continuation_at(position_); length > 0) {
      const Span backslash = ahead(1);
      position_ += length;
      if (peek() == '\0') {
        fail_dangling(backslash, "another line");
      }
    } else {
      return;
    }
  }
}

std::uint32_t Scanner::find_next_significant() const {
  std::uint32_t offset = position_;
  while (true) {
    if (is_space(at(offset)) || continuation_at(offset) > 0) {
      ++offset;
    } else if (starts_comment(offset)) {
      offset = line_end(offset);
    } else {
      return offset;
    }
  }
}

bool Scanner::ends_word_here(std::size_t offset) const {
  const char after = at(offset + 1);
  switch (at(offset)) {
  case '&':
    // Anywhere else it is text, as in a URL.
    return after == '\0' || is_space(after) || std::string_view("&>;})").contains(after);
  case '\\':
    return continuation_at(offset) > 0 && always_ends_word(at(offset + continuation_at(offset)));
  case '}':
    return context_.enclosure != Enclosure::file;
  case ')':
    return context_.enclosure == Enclosure::parentheses;
  case ']':
  case ',':
    return context_.enclosure == Enclosure::brackets;
  case ':':
    return context_.enclosure == Enclosure::brackets && is_space(after);
  default:
    return false;
  }
}

bool Scanner::opens_block(std::size_t offset) const {
  const char after = at(offset + 1);
  return at(offset) == '{' && (is_space(after) || after == '|' || after == '\0');
}

bool Scanner::accept_keyword(std::string_view keyword) {
  if (!is_keyword(keyword, next_significant())) {
    return false;
  }
  skip_lines();
  take(TokenKind::keyword, keyword.size());
  return true;
}

std::string_view Scanner::rest_of_line() const {
  return slice({position_, line_end(position_)});
}

Span Scanner::next_word() const {
  std::size_t length = character_size(rest());
  if (ends_word(position_)) {
    return ahead(peek() == peek(1) && !is_space(peek()) ? 2 * length : length);
  }
  while (!ends_word(position_ + length)) {
    ++length;
  }
  return ahead(length);
}

std::string Scanner::quote(Span span) const {
  return excerpt(slice(span), 40);
}

void Scanner::fail(const ErrorCode& code, Span span, std::string_view message,
                   std::string_view hint) const {
  throw make_error(code, {file_, span}, message, hint);
}

void Scanner::fail_with_fix(const ErrorCode& code, Span span, std::string_view message,
                            std::string_view replacement, std::string_view hint) const {
  SyntaxError error =
      make_error(code, {file_, span}, message,
                 hint.empty() ? fmt::format("write `{}`", excerpt(replacement)) : hint);
  error.diagnostic.fixes.push_back({std::string(replacement)});
  throw std::move(error);
}

void Scanner::fail_expecting(std::string_view wanted, std::string_view hint,
                             const ErrorCode* code) const {
  if (at(next_significant()) == '\0' && context_.enclosure != Enclosure::file) {
    fail_unclosed(context_.opener);
  }
  const bool line_ended = peek() == '\0' || peek() == '\n';
  const Span span = line_ended ? Span{token_end_, token_end_} : next_word();
  const std::string found = line_ended ? "the line ends" : fmt::format("found `{}`", quote(span));
  fail(code != nullptr ? *code : errors::unexpected, span,
       fmt::format("expected {}, but {}", wanted, found), hint);
}

void Scanner::fail_dangling(Span token, std::string_view wanted) const {
  SyntaxError error =
      make_error(errors::unexpected, {file_, token},
                 fmt::format("expected {} after `{}`", wanted, quote(token)),
                 fmt::format("write {} after it; if it is meant as text, quote it", wanted));
  error.at_end = at(next_significant()) == '\0';
  throw std::move(error);
}

void Scanner::fail_unclosed(std::uint32_t opener) const {
  SyntaxError error = unclosed_error(file_, opener);
  error.at_end = true;
  // Every block around an open one is open too.
  error.reaches_top = at(opener) == '{';
  throw std::move(error);
}

void Scanner::fail_too_deep() const {
  SyntaxError error =
      make_error(errors::limit, {file_, ahead(1)}, "this nests more than 1,000 deep",
                 "give the inner parts names of their own with `let`");
  error.reaches_top = true;
  throw std::move(error);
}

} // namespace leat::syntax
