// Finalization: joins a generation's recipes, all accepted, into the checked program.
#pragma once

#include "check/checker.hpp"
#include "check/generation.hpp"
#include "check/weak_solver.hpp"

#include <memory>

namespace leat::check {

/// `guarded_exports` is the type that a module's arguments are held to at run time, if any.
std::shared_ptr<const program::CheckedUnit> finalize(const Request& request,
                                                     const Generation& generation,
                                                     WeakSolver& solver,
                                                     types::Type guarded_exports);

} // namespace leat::check
