// Runs a block in another leat process, as if it had run here.
#pragma once

#include "value/value.hpp"
#include "vm/call.hpp"

#include <optional>
#include <string>
#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::shell::remote {

/// `via`: the process is started as these words and `leat --engine`, or with none as this binary.
/// The value that it gives is held to the call's site.
Value run_via(const vm::Call& call, const std::vector<std::string>& transport, const Value& block);

/// A pipeline stage. Gives nothing, having run nothing, if the stage needs this very process: it
/// holds a handle or a capability, or it uses the session's workers, files, jobs or host.
std::optional<Value> run_in_helper(Shell& shell, const Value& block);

} // namespace leat::shell::remote
