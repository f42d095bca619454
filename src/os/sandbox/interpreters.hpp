// What else must be allowed to run when a granted program is a script.
#pragma once

#include "os/sandbox/grant.hpp"

#include <string>

namespace leat::os {

/// The programs that the kernel runs on a script's behalf, by its `#!` line.
GrantedPaths interpreters_of(const std::string& program);

} // namespace leat::os
