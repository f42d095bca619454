#include "syntax/spelling.hpp"

#include "base/text.hpp"

#include <charconv>
#include <cstdint>
#include <system_error>

namespace leat::syntax {
namespace {

template <typename Number>
bool reads_whole(std::string_view word, Number& number) {
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end();
}

} // namespace

std::string_view leading_dotted_name(std::string_view text) {
  std::size_t end = leading_name(text).size();
  while (end > 0 && end + 1 < text.size() && text[end] == '.' && starts_name(text[end + 1])) {
    end += 1 + leading_name(text.substr(end + 1)).size();
  }
  return text.substr(0, end);
}

std::size_t raw_quote_marks(std::string_view text) {
  const std::size_t marks = text.find_first_not_of('#');
  return marks != std::string_view::npos && text[marks] == '\'' ? marks : 0;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (auto end = text.find("\r\n"); end != std::string_view::npos; end = text.find("\r\n")) {
    result += text.substr(0, end);
    text.remove_prefix(end + 1);
  }
  return result += text;
}

Kind bare_word_kind(std::string_view word) {
  const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
  if (digits.empty() || !is_digit(digits.front())) {
    return word == "true" || word == "false" ? Kind::boolean : Kind::text;
  }
  if (std::int64_t integer = 0; reads_whole(word, integer)) {
    return digits.front() != '0' || word == "0" ? Kind::integer : Kind::text;
  }
  double number = 0;
  return reads_whole(word, number) && float_text(number) == word ? Kind::floating : Kind::text;
}

bool is_single_quoted(const Tree& tree, NodeId node) {
  const std::string_view written = tree.file->text(tree[node].span);
  return tree[node].kind == Kind::text && !tree[node].marked && !written.starts_with('"');
}

} // namespace leat::syntax
