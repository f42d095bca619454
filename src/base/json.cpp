// The one place where Boost.JSON's out-of-line half is compiled.
#include "base/json.hpp"

#include <boost/json/src.hpp>
#include <utf8proc.h>

#include <utility>

namespace leat {
namespace {

std::size_t utf8_prefix_size(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::size_t at = 0;
  while (at < text.size()) {
    utf8proc_int32_t character = 0;
    const auto left = static_cast<utf8proc_ssize_t>(text.size() - at);
    const utf8proc_ssize_t size =
        bytes[at] < 0x80 ? 1 : utf8proc_iterate(bytes + at, left, &character);
    if (size < 0) {
      break;
    }
    at += static_cast<std::size_t>(size);
  }
  return at;
}

} // namespace

std::expected<json::value, std::string> parse_json(std::string_view text,
                                                   json::storage_ptr storage) {
  json::parse_options options;
  options.max_depth = json_depth_limit;
  json::error_code error;
  json::value document = json::parse(text, error, std::move(storage), options);
  if (error) {
    return std::unexpected(error.message());
  }
  return document;
}

std::string json_text(const json::value& value) {
  const std::string serialised = json::serialize(value);
  std::string valid;
  std::string_view rest = serialised;
  while (true) {
    const std::size_t size = utf8_prefix_size(rest);
    valid += rest.substr(0, size);
    if (size == rest.size()) {
      return valid;
    }
    valid += "\uFFFD";
    rest.remove_prefix(size + 1);
  }
}

bool is_utf8(std::string_view text) {
  return utf8_prefix_size(text) == text.size();
}

} // namespace leat
