// The last step of finalization: what each closure captures, and where values may be moved.
#pragma once

#include "program/program.hpp"

namespace leat::program {

/// Sets every function's `captures`. When optimising, also sets `inlined` and `last_use`.
void decide_ownership(Program& program, bool optimise);

} // namespace leat::program
