// What a YAML scalar without quotes or a tag means.
#pragma once

#include "value/value.hpp"

#include <optional>
#include <string_view>

namespace leat::codec {

/// Its value by the 1.2 core schema, or nothing if it is text. A number keeps its spelling.
std::optional<Value> resolve_yaml_scalar(std::string_view text);

/// Whether a reader of YAML 1.1 or 1.2 could take it for anything but text.
bool is_ambiguous_yaml_text(std::string_view text);

} // namespace leat::codec
