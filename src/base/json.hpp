// Boost.JSON's document tree, for protocols. It is slow to compile, so few files include this.
#pragma once

#include <boost/json/value.hpp>

#include <cstddef>
#include <expected>
#include <string>
#include <string_view>

namespace leat {

namespace json = boost::json;

/// How deep a protocol message may nest.
inline constexpr std::size_t json_depth_limit = 128;

/// One whole document, or the reason why the text is none.
std::expected<json::value, std::string> parse_json(std::string_view text,
                                                   json::storage_ptr storage = {});

/// Compact, and always valid: a byte that is not UTF-8 becomes U+FFFD.
std::string json_text(const json::value& value);

} // namespace leat
