// Admits a binding from an earlier unit of a session against the way that this unit uses it.
#pragma once

#include "value/value.hpp"
#include "vm/call.hpp"

namespace leat::shell {

/// The primitives of these names.
Value readmit(const vm::Call& call);
Value readmit_call(const vm::Call& call);

} // namespace leat::shell
