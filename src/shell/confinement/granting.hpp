// From what a script or a command line writes to the grant that it means.
#pragma once

#include "os/sandbox/grant.hpp"
#include "shell/scope.hpp"
#include "value/value.hpp"
#include "vm/call.hpp"

namespace leat::shell {

/// Turns paths as they were written into real ones, and programs' names into their files. A name
/// that is not on `PATH` allows nothing.
os::Grant resolve_grant(const Context& context, os::Grant written);

/// The grant that a record `[exec?, read?, write?, net?]` describes at this call.
os::Grant grant_from(const vm::Call& call, const Value& record);

} // namespace leat::shell
