#include "repl/editing/graphemes.hpp"

#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace leat::repl {
namespace {

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

/// Two ASCII bytes never join, as a line end is a lone line feed here.
bool is_certain_boundary(std::string_view text, std::size_t offset) {
  return offset == 0 || offset >= text.size() ||
         (is_ascii(text[offset - 1]) && is_ascii(text[offset]));
}

} // namespace

std::size_t next_grapheme(std::string_view text, std::size_t offset) {
  if (is_certain_boundary(text, offset + 1)) {
    return std::min(offset + 1, text.size());
  }
  const Character first = decode_character(text.substr(offset));
  utf8proc_int32_t previous = first.code;
  utf8proc_int32_t state = 0;
  std::size_t end = offset + first.size;
  while (previous >= 0 && end < text.size()) {
    const auto [code, size] = decode_character(text.substr(end));
    if (code < 0 || utf8proc_grapheme_break_stateful(previous, code, &state)) {
      break;
    }
    previous = code;
    end += size;
  }
  return end;
}

std::size_t previous_grapheme(std::string_view text, std::size_t offset) {
  if (offset == 0) {
    return 0;
  }
  // The rules read forwards only, so start again from a place that needs no context.
  std::size_t start = offset - 1;
  while (!is_certain_boundary(text, start)) {
    --start;
  }
  for (std::size_t end = next_grapheme(text, start); end < offset;
       end = next_grapheme(text, start)) {
    start = end;
  }
  return start;
}

} // namespace leat::repl
