// One entry of an audit trail, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace leat::os {

struct AuditEvent {
  struct Command {
    std::vector<std::string> argv;
    int status = 0;

    bool operator==(const Command&) const = default;
  };

  struct Read {
    std::string path;

    bool operator==(const Read&) const = default;
  };

  struct Write {
    std::string path;

    bool operator==(const Write&) const = default;
  };

  struct Denied {
    /// `read`, `write`, `exec` or `net`.
    std::string resource;
    std::string subject;

    bool operator==(const Denied&) const = default;
  };

  using What = std::variant<Command, Read, Write, Denied>;

  std::uint32_t line = 0;
  /// Seconds since the Unix epoch.
  double start = 0;
  double end = 0;
  What what;

  bool operator==(const AuditEvent&) const = default;
};

} // namespace leat::os
