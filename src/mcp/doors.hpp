// What lies behind `pins`, `transcript` and `agents`. The engine admits each answer at its site.
#pragma once

#include "mcp/agent_session.hpp"

namespace leat::mcp {

class Host;

/// Answers the request, now or later, or throws a `Failure`. The checker has typed the request.
void serve_door(Host& host, DoorRequest door);

} // namespace leat::mcp
