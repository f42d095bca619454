// The two tools as a client sees them: their descriptions and schemas, and their results.
#pragma once

#include "base/json.hpp"
#include "mcp/agent_session.hpp"

namespace leat::mcp {

json::array list_tools(const Settings& settings);

json::object tool_result(const RunReport& report, const Settings& settings);

} // namespace leat::mcp
