// Finalization: joins a generation's recipes, all accepted, into the checked program.
#pragma once

#include "check/checker.hpp"
#include "check/generation.hpp"
#include "check/module_door.hpp"
#include "check/weak_solver.hpp"

#include <memory>

namespace leat::check {

/// Only a module that is loaded at run time has `exports`.
std::shared_ptr<const program::CheckedUnit> finalize(const Request& request,
                                                     const Generation& generation,
                                                     WeakSolver& solver,
                                                     const FittedExports& exports);

} // namespace leat::check
