// The one place where Boost.JSON's out-of-line half is compiled.
#include "base/json.hpp"

#include "base/utf8.hpp"

#include <boost/json/src.hpp>

#include <utility>

namespace leat {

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
    const std::size_t size = valid_utf8_length(rest);
    valid += rest.substr(0, size);
    if (size == rest.size()) {
      return valid;
    }
    valid += "\uFFFD";
    rest.remove_prefix(size + 1);
  }
}

} // namespace leat
