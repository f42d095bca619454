// Runs a block in another leat process, as if it had run here.
#pragma once

#include "base/source.hpp"
#include "value/value.hpp"

#include <optional>
#include <string>
#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::shell::remote {

/// `via`: the process is started as these words and `leat --engine`, or with none as this binary.
Value run_via(Shell& shell, const std::vector<std::string>& transport, const Value& block,
              const Location& place);

/// A pipeline stage. Gives nothing, having run nothing, if the stage needs this very process: it
/// holds a handle or a capability, or it uses the session's workers, files, jobs or host.
std::optional<Value> run_in_helper(Shell& shell, const Value& block);

} // namespace leat::shell::remote
