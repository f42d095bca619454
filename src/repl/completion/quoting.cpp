#include "repl/completion/quoting.hpp"

#include "base/text.hpp"
#include "repl/advice/outline.hpp"
#include "syntax/spelling.hpp"

namespace leat::repl {
namespace {

bool has_controls(std::string_view text) {
  return escape_controls(text) != text;
}

bool is_plain_when_bare(char byte) {
  return is_name_byte(byte) || static_cast<unsigned char>(byte) >= 0x80 ||
         std::string_view("./+@%").contains(byte);
}

/// The escapes that make text safe to show are also those of double quotes.
std::string spell_in_double_quotes(std::string_view text) {
  std::string spelled;
  for (const char byte : text) {
    spelled += std::string_view("\\\"$!").contains(byte) ? "\\" : "";
    spelled += byte;
  }
  return escape_controls(spelled);
}

std::string double_quoted(std::string_view text) {
  return '"' + spell_in_double_quotes(text) + '"';
}

bool fits_single_quotes(std::string_view text) {
  return !text.contains('\'') && !has_controls(text);
}

} // namespace

std::string spell_text(std::string_view text, char quote) {
  if (quote == '"') {
    return spell_in_double_quotes(text);
  }
  if (quote == '\'') {
    return fits_single_quotes(text) ? std::string(text) : "'" + double_quoted(text) + "'";
  }
  if (has_controls(text)) {
    return double_quoted(text);
  }
  std::string spelled;
  for (const char byte : text) {
    spelled += is_plain_when_bare(byte) ? "" : "\\";
    spelled += byte;
  }
  return spelled;
}

std::string spell_key(std::string_view key) {
  if (syntax::is_name(key)) {
    return std::string(key);
  }
  return fits_single_quotes(key) ? "'" + std::string(key) + "'" : double_quoted(key);
}

} // namespace leat::repl
