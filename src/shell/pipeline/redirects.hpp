// Opens a stage's redirects.
#pragma once

#include "shell/pipeline/stage.hpp"

namespace leat::shell {

/// Changes the stage's streams from those that its place in the pipeline gives it.
void apply_redirects(Shell& shell, Stage& stage);

} // namespace leat::shell
