// The engine's side of `via` and of a helper stage.
#pragma once

#include "shell/remote/link.hpp"
#include "vm/builtin.hpp"

#include <memory>

namespace leat::shell::remote {

void serve_block(Link& link, const vm::BuiltinTable& builtins, wire::RunBlock request,
                 const std::shared_ptr<Cancellation>& cancellation);

} // namespace leat::shell::remote
