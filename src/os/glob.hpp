// Expands path patterns: `*`, `?`, `[a-z]`, and `**` for any depth. A backslash quotes.
#pragma once

#include "os/descriptor.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::os {

/// Opens a path with the given flags. An expansion touches the file system only through it.
using PathOpener = std::function<Result<Descriptor>(const std::string& path, int flags)>;

struct GlobError {
  std::string path;
  int error = 0;
};

/// The sorted matches. Only a dot matches a name's leading dot, and `**` follows no link. A folder
/// that is missing or closed to this user holds no match; any other trouble is an error.
std::expected<std::vector<std::string>, GlobError> glob(std::string_view pattern,
                                                        const PathOpener& open);

/// A pattern that matches exactly this text.
std::string quote_glob(std::string_view text);

/// Whether one name matches a pattern that has no `/`.
bool glob_matches(std::string_view pattern, std::string_view name);

} // namespace leat::os
