// What one `grant` allows, as plain data. Nested grants are a list of these, outermost first.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace leat::os {

enum class Access : std::uint8_t { read, write, exec };

/// Absolute paths that hold no link, `.` or `..`. Each covers itself and everything beneath it.
using GrantedPaths = std::vector<std::string>;

/// An absent list narrows nothing.
struct Grant {
  std::optional<GrantedPaths> exec;
  std::optional<GrantedPaths> read;
  std::optional<GrantedPaths> write;
  bool net = true;
  /// Names the grant in a denial: `the grant on line 3 of deploy.leat`.
  std::string origin;

  bool operator==(const Grant&) const = default;
};

} // namespace leat::os
