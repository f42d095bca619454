// What else must be allowed to run when a granted program is a script.
#pragma once

#include "os/sandbox/grant.hpp"

#include <string>

namespace leat::os {

/// What follows `#!` in an open file, or empty text if it is no such script.
std::string interpreter_line(int file);

/// The programs that the kernel runs on a script's behalf, by its `#!` line.
GrantedPaths interpreters_of(const std::string& program);

} // namespace leat::os
