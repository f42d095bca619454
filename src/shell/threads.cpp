#include "shell/threads.hpp"

#include "shell/files.hpp"

#include <system_error>
#include <utility>

namespace leat::shell {

std::thread start_thread_for(std::function<void()> work) {
  try {
    return std::thread(std::move(work));
  } catch (const std::system_error& error) {
    Failure failure = system_failure("start a thread", error.code().value());
    failure.diagnostic.hint = "run fewer things at once, or raise the limit on processes or memory";
    throw Failure(std::move(failure));
  }
}

} // namespace leat::shell
