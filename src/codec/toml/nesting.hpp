// A guard for toml++, which recurses once for each part of a dotted key, without a limit.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace leat::codec {

/// Where a key and the brackets around it first go past the nesting limit, if they do.
std::optional<std::size_t> find_deep_toml_key(std::string_view text);

} // namespace leat::codec
