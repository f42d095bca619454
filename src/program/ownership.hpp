// The last step of finalization: what each closure captures, and where values may be moved.
#pragma once

#include "program/program.hpp"

namespace leat::program {

/// Sets every function's `captures`. When optimising, also sets `inlined` and `last_use`.
///
/// A closure holds exactly its function's `captures`. Any other outer binding that a function reads
/// is some function's `self`: one of its own group, which all have the same `captures`, or one that
/// captures nothing. A function that a plain `bind` names is given that binding as its `self`.
void decide_ownership(Program& program, bool optimise);

} // namespace leat::program
