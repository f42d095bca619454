#include "codec/json/mistake.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::codec {

namespace {

/// Whether the text ends in an escape from \uD800 to \uDBFF, which another must follow.
bool ends_in_half_pair(std::string_view text) {
  constexpr std::size_t escape_size = 6;
  text.remove_prefix(text.size() - std::min(text.size(), escape_size));
  return text.size() == escape_size && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
         std::string_view("89abAB").contains(text[3]);
}

std::string hint_for_unexpected(std::string_view before, std::string_view rest, bool is_at_start) {
  const std::size_t last = before.find_last_not_of(json_spaces);
  const bool follows_comma = last != std::string_view::npos && before[last] == ',';
  if (follows_comma && (rest.starts_with('}') || rest.starts_with(']'))) {
    return "JSON allows no comma before a closing bracket";
  }
  if (rest.starts_with('<')) {
    return "this looks like HTML or XML, as a server's error page is";
  }
  if (rest.starts_with('\'')) {
    return "JSON text stands in double quotes";
  }
  if (rest.starts_with('/') || rest.starts_with('#')) {
    return "JSON has no comments";
  }
  if (rest.starts_with("\x1b[")) {
    return "this is a colour code for a terminal; turn the writer's colours off";
  }
  if (rest.starts_with(byte_order_mark)) {
    return "this is a byte-order mark; if several files were joined, decode each by itself";
  }
  if (is_at_start && rest.starts_with(',')) {
    return "no comma stands between documents; a list of them needs `[` and `]` around it";
  }
  if (static_cast<unsigned char>(rest.front()) < ' ') {
    return "inside JSON text, a line end or other control character must be an escape, such as \\n";
  }
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
    return "JSON has no NaN or Infinity; the writer should give `null` or text";
  }
  return hint_for_line(rest, 1,
                       is_at_start
                           ? "this is not JSON; `from-lines` reads plain text"
                           : "look just before this place for a missing comma, quote or bracket");
}

} // namespace

Failure JsonMistake::from_parser(const boost::json::error_code& error, std::string_view before,
                                 std::string_view rest) const {
  using Code = boost::json::error;
  if (error == Code::too_deep) {
    return origin_.too_deep(position_.line, position_.column);
  }
  if (error == Code::key_too_large || error == Code::string_too_large) {
    return origin_.too_long(position_.line);
  }
  if (error == Code::illegal_leading_surrogate || error == Code::illegal_trailing_surrogate ||
      error == Code::expected_utf16_escape || ends_in_half_pair(before)) {
    return malformed("a \\u escape is half of a surrogate pair, which is no character",
                     "the writer may have cut a text in the middle of a character");
  }
  if (error == Code::exponent_overflow) {
    return malformed("this number's exponent has too many digits", "no Float comes near it");
  }
  if (rest.empty()) {
    return malformed("the input ends in the middle of the document",
                     "it may have been cut short, or a quote or bracket is not closed");
  }
  const bool is_at_start = position_.line == start_.line && position_.column == start_.column;
  if (before.ends_with('\\') || error == Code::expected_hex_digit) {
    return unexpected(rest, " in an escape", R"(a backslash in JSON text is written `\\`)");
  }
  return unexpected(rest, "", hint_for_unexpected(before, rest, is_at_start));
}

Failure JsonMistake::unexpected(std::string_view rest, std::string_view where,
                                std::string hint) const {
  if (rest.front() == '\0' || valid_utf8_length(rest.substr(0, 4)) == 0) {
    return origin_.not_utf8(position_.line, position_.column, rest.front());
  }
  const std::size_t line_end = rest.find_first_of("\r\n");
  const std::string what =
      line_end == 0 ? "line end" : fmt::format("`{}`", excerpt(rest.substr(0, line_end), 20));
  return malformed(fmt::format("unexpected {}{}", what, where), std::move(hint));
}

Failure JsonMistake::malformed(std::string problem, std::string hint) const {
  if (documents_ == Documents::any_number && start_.line != position_.line) {
    problem += fmt::format(" (the document starts on line {})", start_.line);
  }
  return origin_.malformed(position_.line, position_.column, problem, std::move(hint));
}

} // namespace leat::codec
