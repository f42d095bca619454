#include "codec/toml/nesting.hpp"

#include "codec/limits.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace leat::codec {

namespace {

/// The offset just past the string that opens at `start`.
std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const bool is_long = text.substr(start).starts_with(std::string(3, quote));
  const std::string closer(is_long ? 3 : 1, quote);
  std::size_t at = start + closer.size();
  while (at < text.size() && !text.substr(at).starts_with(closer)) {
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  return is_long ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
}

} // namespace

std::optional<std::size_t> find_deep_toml_key(std::string_view text) {
  std::vector<std::size_t> bracket_depths{0};
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char byte = text[at];
    if (byte == '"' || byte == '\'') {
      at = end_of_toml_string(text, at);
      continue;
    }
    if (byte == '.') {
      ++depth;
    } else if (byte == '[' || byte == '{') {
      bracket_depths.push_back(++depth);
    } else if ((byte == ']' || byte == '}') && bracket_depths.size() > 1) {
      bracket_depths.pop_back();
    } else if (byte == ',' || byte == '\n') {
      depth = bracket_depths.back();
    }
    if (depth > deepest_nesting) {
      return at;
    }
    at = byte == '#' ? text.find('\n', at) : at + 1;
  }
  return std::nullopt;
}

} // namespace leat::codec
