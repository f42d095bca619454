// A fork: one session's bindings and scope, as the start of another.
#pragma once

#include "shell/confinement/oversight.hpp"
#include "wire/scope.hpp"

namespace leat::shell {
class Shell;
struct Context;
} // namespace leat::shell

namespace leat::shell::remote {

/// The one door to a fork. A binding or command handler that holds a handle or a capability is
/// scrubbed: the fork does not have it.
wire::Seed fork_seed(Shell& shell, Context context);

/// Gives a new session the seed's bindings, and its shell the seed's scope.
void plant_seed(Shell& shell, wire::Seed seed, const AuditSink& audit);

} // namespace leat::shell::remote
