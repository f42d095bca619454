#include "repl/editing/motions.hpp"

#include "base/text.hpp"
#include "repl/editing/graphemes.hpp"

#include <algorithm>
#include <cctype>

namespace leat::repl {
namespace {

bool is_word_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || std::isalnum(code) != 0;
}

bool is_argument_byte(char byte) {
  return std::isspace(static_cast<unsigned char>(byte)) == 0;
}

std::size_t start_of_previous_run(std::string_view text, std::size_t from, bool (*belongs)(char)) {
  while (from > 0 && !belongs(text[from - 1])) {
    --from;
  }
  while (from > 0 && belongs(text[from - 1])) {
    --from;
  }
  return from;
}

/// The place in the line that begins at `start` that lies under or over `from`.
std::size_t same_column(std::string_view text, std::size_t from, std::size_t start) {
  const std::size_t own_start = line_start(text, from);
  const std::size_t column = display_width(text.substr(own_start, from - own_start));
  const std::size_t end = line_end(text, start);
  std::size_t position = start;
  for (std::size_t width = 0; position < end;) {
    const std::size_t next = next_grapheme(text, position);
    width += display_width(text.substr(position, next - position));
    if (width > column) {
      break;
    }
    position = next;
  }
  return position;
}

} // namespace

std::size_t line_start(std::string_view text, std::size_t from) {
  const std::size_t found = text.substr(0, from).rfind('\n');
  return found == std::string_view::npos ? 0 : found + 1;
}

std::size_t line_end(std::string_view text, std::size_t from) {
  return std::min(text.find('\n', from), text.size());
}

std::size_t previous_word(std::string_view text, std::size_t from) {
  return start_of_previous_run(text, from, is_word_byte);
}

std::size_t next_word(std::string_view text, std::size_t from) {
  while (from < text.size() && !is_word_byte(text[from])) {
    ++from;
  }
  while (from < text.size() && is_word_byte(text[from])) {
    ++from;
  }
  return from;
}

std::size_t previous_argument(std::string_view text, std::size_t from) {
  return start_of_previous_run(text, from, is_argument_byte);
}

std::size_t line_above(std::string_view text, std::size_t from) {
  const std::size_t start = line_start(text, from);
  return start == 0 ? from : same_column(text, from, line_start(text, start - 1));
}

std::size_t line_below(std::string_view text, std::size_t from) {
  const std::size_t end = line_end(text, from);
  return end == text.size() ? from : same_column(text, from, end + 1);
}

} // namespace leat::repl
