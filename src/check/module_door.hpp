// Holds a module that is loaded at run time to the site of the `use` that loads it.
#pragma once

#include "check/checker.hpp"
#include "check/weak_solver.hpp"

#include <expected>

namespace leat::check {

/// Unifies the record of file 0's names with the site, in one go, so that the site's uses also
/// shape the module's own doors. Gives the type to which the importer's arguments must be held as
/// they arrive, or an absent type if its own check has already seen to them all.
std::expected<types::Type, ExportMismatch> fit_exports(WeakSolver& solver,
                                                       const program::Site& site);

} // namespace leat::check
