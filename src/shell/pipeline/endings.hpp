// Turns the ways in which a pipeline's stages ended into the pipeline's own.
#pragma once

#include "shell/pipeline/stage.hpp"

#include <cstddef>
#include <span>

namespace leat::shell {

class Shell;

/// A program that Ctrl-C ended has not failed, so nothing may catch that.
void throw_if_interrupted(Shell& shell, std::span<Stage> stages);

/// Looks at the stages before `end`, which have settled. An allowed status is no failure.
void throw_leftmost_ending(Shell& shell, std::span<Stage> stages, std::size_t end,
                           std::span<const int> allowed_statuses);

} // namespace leat::shell
