// One command that the shell runs on its own account, or hands its process over to.
#include "shell/pipeline/pipeline.hpp"
#include "shell/shell.hpp"

namespace leat::shell {

void run_command(Shell& shell, std::vector<std::string> words, program::StageKind kind) {
  std::vector<StageRequest> requests;
  requests.push_back({.kind = kind, .words = std::move(words)});
  run_pipeline(shell, std::move(requests));
}

void hand_over(Shell& shell, std::vector<std::string> words) {
  const Streams& streams = shell.scope().streams;
  const bool skips_handlers = !words.empty() && words.front().starts_with('^');
  if (skips_handlers) {
    words.front().erase(0, 1);
  }
  const bool is_handled = !skips_handlers && !words.empty() && !words.front().contains('/') &&
                          find_handler(shell.context(), words.front());
  if (shell.can_be_replaced() && !is_handled) {
    replace_shell(shell, {.words = std::move(words),
                          .descriptors = {streams.input->descriptor(), streams.output->descriptor(),
                                          streams.errors->descriptor(), -1}});
  }
  try {
    run_command(shell, std::move(words),
                is_handled ? program::StageKind::command : program::StageKind::program);
  } catch (const Failure& failure) {
    if (failure.diagnostic.code != failures::program_failed.id) {
      throw;
    }
    throw Exit{failure.status};
  }
  throw Exit{0};
}

} // namespace leat::shell
