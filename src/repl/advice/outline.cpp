#include "repl/advice/outline.hpp"

#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

#include <algorithm>
#include <memory>

namespace leat::repl {
namespace {

/// Double-quoted text comes in several tokens, between its escapes and splices.
void follow_quotes(std::string& open, std::string_view piece) {
  if (!open.ends_with('"')) {
    const std::size_t quote = piece.find_first_of("'\"");
    if (quote == std::string_view::npos) {
      return;
    }
    open += piece[quote];
    piece.remove_prefix(quote + 1);
  }
  if (piece.substr(0, piece.find_last_not_of('#') + 1).ends_with(open.back())) {
    open.pop_back();
  }
}

void follow_brackets(std::string& open, std::string_view piece) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  for (const char byte : piece) {
    if (const std::size_t kind = opening.find(byte); kind != std::string_view::npos) {
      open += closing[kind];
    } else if (open.ends_with(byte)) {
      open.pop_back();
    }
  }
}

} // namespace

SourcePtr entry_source(std::string_view text) {
  return std::make_shared<const SourceFile>("<prompt>", std::string(text));
}

syntax::Tree parse_entry(std::string_view text) {
  return syntax::parse(entry_source(text), {.background_jobs = true});
}

Outline::Outline(std::string_view text)
    : source(entry_source(text)), tokens(syntax::tokenize(source)) {
  for (const auto& [kind, span] : tokens) {
    if (kind == syntax::TokenKind::string) {
      follow_quotes(closers, source->text(span));
    } else if (kind == syntax::TokenKind::punctuation || kind == syntax::TokenKind::symbol) {
      follow_brackets(closers, source->text(span));
    }
  }
  std::ranges::reverse(closers);
}

char Outline::open_quote() const {
  return closers.starts_with('"') || closers.starts_with('\'') ? closers.front() : '\0';
}

bool is_name_byte(char byte) {
  return syntax::is_name_character(byte) || byte == '-';
}

} // namespace leat::repl
