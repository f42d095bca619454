// Spares the threads of a first stage that only writes a short value, as in `echo $x | from-json`.
#pragma once

#include "shell/pipeline/stage.hpp"

namespace leat::shell {

/// Runs the stage here and now, if all that it does is write what its pipe has room for. Otherwise
/// it gives false, and the stage has had no effect.
bool run_if_short_writer(Shell& shell, const Stage& stage);

} // namespace leat::shell
