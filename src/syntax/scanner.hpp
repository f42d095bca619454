// The lexer: a cursor over the source that knows space, comments and where words end. What a
// character means depends on what encloses it, so the parser drives it and names each token.
#pragma once

#include "base/diagnostic.hpp"
#include "syntax/spelling.hpp"
#include "syntax/tokens.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace leat::syntax {

inline constexpr std::uint32_t deepest_nesting = 1000;

/// Unwinds to the nearest statement that can be skipped.
struct SyntaxError : std::exception {
  Diagnostic diagnostic;
  /// The text ran out, so more lines could mend it.
  bool at_end = false;
  /// No statement inside a block can recover from it.
  bool reaches_top = false;
  /// Where the damage ends, if the error knows better than brackets and indentation do.
  std::uint32_t damage_end = 0;
};

SyntaxError make_error(const ErrorCode& code, Location location, std::string_view message,
                       std::string_view hint);

/// For the quote or bracket that starts at `opener`.
SyntaxError unclosed_error(const SourcePtr& file, std::uint32_t opener);

enum class Enclosure : std::uint8_t { file, braces, brackets, parentheses };

/// What the innermost open construct changes about reading.
struct Context {
  Enclosure enclosure = Enclosure::file;
  std::uint32_t opener = 0;
  std::uint32_t depth = 0;
  /// In the value of a `resume`.
  bool with_ends_stage = false;
  /// In a condition, where a block after a tag is the body and not a payload.
  bool in_condition = false;
};

class Scanner {
protected:
  /// Tokens are recorded only if `tokens` is given.
  Scanner(SourcePtr file, std::vector<Token>* tokens);

  /// NUL past the end. The parser refuses a text that holds one.
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  char peek(std::size_t ahead = 0) const { return at(position_ + ahead); }

  std::string_view from(std::size_t offset) const {
    return offset < text_.size() ? text_.substr(offset) : std::string_view();
  }

  std::string_view rest() const { return from(position_); }

  std::string_view slice(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }

  bool has_at(std::size_t offset, std::string_view spelling) const {
    return std::ranges::all_of(spelling, [&](char wanted) { return at(offset++) == wanted; });
  }

  bool looking_at(std::string_view spelling) const { return has_at(position_, spelling); }

  /// The name at the cursor, which several rules look at before one takes it.
  std::string_view name_here() const {
    if (last_name_.data() != text_.data() + position_) {
      last_name_ = {text_.data() + position_, leading_name(rest()).size()};
    }
    return last_name_;
  }

  Span ahead(std::size_t length) const {
    return {position_, position_ + static_cast<std::uint32_t>(length)};
  }

  Span take(TokenKind kind, std::size_t length) {
    const Span span = ahead(length);
    if (tokens_ != nullptr && length > 0) {
      tokens_->push_back({kind, span});
    }
    position_ = token_end_ = span.end;
    return span;
  }

  bool accept(std::string_view spelling, TokenKind kind = TokenKind::punctuation) {
    if (!looking_at(spelling)) {
      return false;
    }
    take(kind, spelling.size());
    return true;
  }

  /// Changes the kind of the token that starts at `offset`, once its role is known.
  void rename_token(std::uint32_t offset, TokenKind kind);

  /// Skips blanks and a comment, and line ends too directly inside brackets or parentheses.
  void skip_blanks() { skip_space(context_.enclosure >= Enclosure::brackets); }

  void skip_lines() { skip_space(true); }

  /// Where `skip_lines` would stop.
  std::uint32_t next_significant() const {
    return may_start_space(peek()) ? find_next_significant() : position_;
  }

  bool ends_word(std::size_t offset) const {
    return always_ends_word(at(offset)) || (may_end_word(at(offset)) && ends_word_here(offset));
  }

  bool stands_alone(std::string_view spelling, std::size_t offset) const {
    return has_at(offset, spelling) && ends_word(offset + spelling.size());
  }

  bool is_keyword(std::string_view keyword, std::size_t offset) const {
    const std::size_t end = offset + keyword.size();
    return has_at(offset, keyword) && (ends_word(end) || at(end) == '(' || at(end) == '{');
  }

  bool opens_block(std::size_t offset) const;

  /// Takes the keyword, even from a later line.
  bool accept_keyword(std::string_view keyword);

  /// The length of a backslash and the line end after it, or 0.
  std::size_t continuation_at(std::size_t offset) const;

  /// What is left of the line, without its line end.
  std::string_view rest_of_line() const;

  /// The next run of characters, for a message to point at.
  Span next_word() const;

  /// The span's text as a message may quote it.
  std::string quote(Span span) const;

  [[noreturn]] void fail(const ErrorCode& code, Span span, std::string_view message,
                         std::string_view hint) const;

  /// Also offers `replacement` as a fix, and shows it unless a hint is given.
  [[noreturn]] void fail_with_fix(const ErrorCode& code, Span span, std::string_view message,
                                  std::string_view replacement, std::string_view hint = {}) const;

  /// Blames what comes next, or the open bracket if the text has run out.
  [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view hint,
                                   const ErrorCode* code = nullptr) const;

  /// Blames the token just taken, which needs something after it.
  [[noreturn]] void fail_dangling(Span token, std::string_view wanted) const;
  [[noreturn]] void fail_unclosed(std::uint32_t opener) const;
  [[noreturn]] void fail_too_deep() const;

  /// Counts one level of nesting while it lives.
  class Nested {
  public:
    explicit Nested(Scanner& scanner) : scanner_(scanner), outer_(scanner.context_) {
      if (outer_.depth == deepest_nesting) {
        scanner.fail_too_deep();
      }
      ++scanner.context_.depth;
    }

    /// For a bracket that opens at the cursor.
    Nested(Scanner& scanner, Enclosure enclosure) : Nested(scanner) {
      scanner.context_ = {enclosure, scanner.position_, outer_.depth + 1};
    }

    ~Nested() { scanner_.context_ = outer_; }

    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

  private:
    Scanner& scanner_;
    Context outer_;
  };

  SourcePtr file_;
  std::string_view text_;
  std::uint32_t position_ = 0;
  /// The end of the last token, where a node that is finished now ends.
  std::uint32_t token_end_ = 0;
  Context context_;
  std::vector<Span> comments_;
  std::vector<Token>* tokens_;

private:
  static constexpr ByteSet may_start_space{" \t\r\n#\\"};
  static constexpr ByteSet always_ends_word{" \t\r\n;|<>", ByteSet::with_end};
  static constexpr ByteSet may_end_word{"&\\})],:"};

  void skip_space(bool across_lines) {
    position_ += peek() == ' ' ? 1 : 0;
    if (may_start_space(peek())) {
      skip_more_space(across_lines);
    }
  }

  void skip_more_space(bool across_lines);
  void refuse_lone_return(Span span) const;
  std::uint32_t find_next_significant() const;
  bool ends_word_here(std::size_t offset) const;
  bool starts_comment(std::size_t offset) const;
  std::uint32_t line_end(std::size_t offset) const;

  mutable std::string_view last_name_;
};

} // namespace leat::syntax
