// Where a value may be moved rather than copied, so that it stays unique and can change in place.
#pragma once

#include "program/program.hpp"

namespace leat::program {

/// Sets `last_use`, once captures and inlining are decided. On a `read` it says that nothing reads
/// the binding again. On a `field` or an `element` of a `read` it says that nothing sees that part
/// of the binding again, as in `[...$acc, seen: [...$acc[seen], $key: true]]`.
///
/// A node's operands that are plain reads must be taken after its other operands have been
/// evaluated. That is what lets `[...$acc, $key: $acc[$key]]` change `acc` in place.
void find_last_uses(Program& program);

} // namespace leat::program
