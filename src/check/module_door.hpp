// Holds a module that is loaded at run time to the site of the `use` that loads it.
#pragma once

#include "check/checker.hpp"
#include "check/weak_solver.hpp"
#include "check/zeros.hpp"

#include <expected>

namespace leat::check {

/// The record of file 0's names, as its importer gets it.
struct FittedExports {
  ZeroPlan record;
  /// Whether the importer's arguments must be held to the record's type as they arrive, since its
  /// own check has not seen to them all.
  bool is_guarded = false;
};

/// Unifies the record with the site, in one go, so that the site's uses also shape the module's own
/// doors.
std::expected<FittedExports, ExportMismatch> fit_exports(WeakSolver& solver,
                                                         const program::Site& site);

} // namespace leat::check
