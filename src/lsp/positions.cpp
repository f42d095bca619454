#include "lsp/positions.hpp"

#include "base/text.hpp"
#include "syntax/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace leat::lsp {
namespace {

/// Only a character of four bytes needs a surrogate pair.
std::uint32_t code_units(std::size_t character_bytes) {
  return character_bytes == 4 ? 2 : 1;
}

} // namespace

LineMap::LineMap(std::string_view text) : text_(text) {
  std::size_t feed = text.find('\n');
  std::size_t carriage_return = text.find('\r');
  while (feed != carriage_return) {
    const std::size_t end =
        carriage_return + 1 == feed && feed > 0 ? feed : std::min(feed, carriage_return);
    starts_.push_back(static_cast<std::uint32_t>(end + 1));
    if (feed <= end) {
      feed = text.find('\n', end + 1);
    }
    if (carriage_return <= end) {
      carriage_return = text.find('\r', end + 1);
    }
  }
}

std::uint32_t LineMap::offset(Position position) const {
  if (position.line >= starts_.size()) {
    return static_cast<std::uint32_t>(text_.size());
  }
  std::size_t offset = starts_[position.line];
  for (std::uint32_t column = 0; column < position.character && offset < text_.size() &&
                                 text_[offset] != '\n' && text_[offset] != '\r';) {
    const std::size_t size = character_size(text_.substr(offset));
    offset += size;
    column += code_units(size);
  }
  return static_cast<std::uint32_t>(offset);
}

Position LineMap::position(std::uint32_t offset) const {
  offset = std::min(offset, static_cast<std::uint32_t>(text_.size()));
  const auto line =
      static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1);
  if (line != last_position_.line || offset < last_offset_) {
    last_offset_ = starts_[line];
    last_position_ = {line, 0};
  }
  while (last_offset_ < offset) {
    const std::size_t size = character_size(text_.substr(last_offset_));
    last_offset_ += size;
    last_position_.character += code_units(size);
  }
  return last_position_;
}

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:")) {
    return "";
  }
  uri.remove_prefix(5);
  if (uri.starts_with("//")) {
    uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  }
  std::string path;
  while (!uri.empty()) {
    unsigned byte = 0;
    const std::string_view digits = uri.substr(1, 2);
    const bool escaped =
        uri.front() == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    path += escaped ? static_cast<char>(byte) : uri.front();
    uri.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char byte : path) {
    if (syntax::is_letter(byte) || syntax::is_digit(byte) ||
        std::string_view("/-._~").contains(byte)) {
      uri += byte;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned>(byte & 0xFF));
    }
  }
  return uri;
}

} // namespace leat::lsp
