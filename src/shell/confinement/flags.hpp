// The command line's way to put a whole run under a grant or an audit.
#pragma once

#include "shell/confinement/oversight.hpp"

#include <optional>
#include <string>
#include <vector>

namespace leat::shell {

/// An empty list means that its flag was not given, and narrows nothing.
struct OversightFlags {
  std::vector<std::string> read;
  std::vector<std::string> write;
  std::vector<std::string> exec;
  bool no_net = false;
  std::optional<std::string> audit_file;
};

/// Paths are relative to the process's folder. Throws a `Failure`.
Oversight oversight_from(const OversightFlags& flags);

} // namespace leat::shell
