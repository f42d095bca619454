#include "repl/editing/graphemes.hpp"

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

/// The code point's size in bytes, or 0 if there is none at `offset`.
std::size_t read_code_point(std::string_view text, std::size_t offset, utf8proc_int32_t& point) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset);
  const auto size =
      utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - offset), &point);
  return size > 0 ? static_cast<std::size_t>(size) : 0;
}

} // namespace

std::size_t next_grapheme(std::string_view text, std::size_t offset) {
  if (is_certain_boundary(text, offset + 1)) {
    return std::min(offset + 1, text.size());
  }
  utf8proc_int32_t previous = 0;
  utf8proc_int32_t state = 0;
  std::size_t end = offset + read_code_point(text, offset, previous);
  if (end == offset) {
    return offset + 1;
  }
  while (end < text.size()) {
    utf8proc_int32_t point = 0;
    const std::size_t size = read_code_point(text, end, point);
    if (size == 0 || utf8proc_grapheme_break_stateful(previous, point, &state)) {
      break;
    }
    previous = point;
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
