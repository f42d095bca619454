#include "shell/system.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace leat::shell {

Failure system_failure(std::string_view action, int error) {
  std::string hint;
  if (error == EMFILE) {
    hint = "run fewer things at once, or raise the limit that `ulimit -n` shows in sh";
  }
  return {failures::system, fmt::format("cannot {}: {}", action, os::describe_error(error)), hint};
}

os::Pipe open_pipe() {
  return needed_to("make a pipe", os::make_pipe());
}

os::Descriptor open_null_device(int mode) {
  return needed_to("open /dev/null", os::adopt(::open("/dev/null", mode | O_CLOEXEC)));
}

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
