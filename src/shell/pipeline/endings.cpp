#include "shell/pipeline/endings.hpp"

#include "shell/program_failures.hpp"
#include "shell/shell.hpp"
#include "shell/unwinding.hpp"

#include <algorithm>
#include <csignal>

namespace leat::shell {

namespace {

std::optional<os::ExitStatus> program_status(Stage& stage) {
  return stage.child ? stage.child->try_wait() : std::nullopt;
}

void throw_ending(Shell& shell, Stage& stage, bool is_last, std::span<const int> allowed_statuses) {
  if (stage.was_cut_off || (!is_last && exception_as<OutputClosed>(stage.ending))) {
    return;
  }
  if (stage.ending) {
    std::rethrow_exception(stage.ending);
  }
  const auto status = program_status(stage);
  if (!status || status->status == 0 || std::ranges::count(allowed_statuses, status->status) > 0) {
    return;
  }
  if (is_last && status->status == 128 + SIGPIPE &&
      os::has_hung_up(shell.scope().streams.output->descriptor())) {
    throw OutputClosed{};
  }
  throw exit_failure(stage.child->words().front(), *status);
}

} // namespace

void throw_if_interrupted(Shell& shell, std::span<Stage> stages) {
  for (Stage& stage : stages) {
    const auto status = program_status(stage);
    if (stage.ending || (status && status->status != 0)) {
      shell.attend();
    }
  }
}

void throw_leftmost_ending(Shell& shell, std::span<Stage> stages, std::size_t end,
                           std::span<const int> allowed_statuses) {
  for (Stage& stage : stages.first(end)) {
    try {
      throw_ending(shell, stage, &stage == &stages.back(), allowed_statuses);
    } catch (const Failure& shared) {
      // Several threads may throw one stage's failure, and each adds to its own copy.
      Failure failure = shared;
      if (failure.diagnostic.labels.empty()) {
        failure.diagnostic.labels.push_back({.location = stage.request.location});
      }
      throw Failure(std::move(failure));
    }
  }
}

} // namespace leat::shell
