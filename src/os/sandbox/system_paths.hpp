// What programs need in order to start at all, and so keep under every grant.
#pragma once

#include "os/sandbox/grant.hpp"

namespace leat::os {

struct SystemPaths {
  /// Programs, libraries, and the public settings that they read as they start.
  GrantedPaths readable;
  /// Devices that hold nothing, and this process's terminal.
  GrantedPaths writable;
  /// The dynamic loaders.
  GrantedPaths executable;
  /// Not 0 if they could not be listed for a shortage. The next call tries again.
  int error = 0;
};

const SystemPaths& system_paths();

} // namespace leat::os
