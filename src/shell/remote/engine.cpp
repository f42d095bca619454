#include "shell/remote/engine.hpp"

#include "os/signals.hpp"
#include "shell/remote/engine_block.hpp"
#include "shell/remote/engine_session.hpp"
#include "shell/remote/link.hpp"
#include "shell/system.hpp"
#include "wire/validation.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace leat::shell::remote {
namespace {

constexpr int engine_socket = 3;

/// A copy that no program inherits.
os::Descriptor private_copy(int descriptor) {
  return needed_to("reach the front end", os::duplicate(descriptor));
}

wire::Channel open_channel(bool is_nearby) {
  if (is_nearby) {
    const os::Descriptor inherited(engine_socket);
    return wire::Channel(private_copy(inherited.get()));
  }
  return {private_copy(STDIN_FILENO), private_copy(STDOUT_FILENO)};
}

void serve_front_end(const vm::BuiltinTable& builtins, bool is_nearby) {
  Link link(open_channel(is_nearby), wire::own_hello(true, builtins));
  if (std::optional<Link::Request> first = link.next_request()) {
    if (auto* block = std::get_if<wire::RunBlock>(&first->message)) {
      serve_block(link, builtins, std::move(*block), first->cancellation);
    } else if (auto* attach = std::get_if<wire::Attach>(&first->message)) {
      serve_session(link, builtins, std::move(attach->seed));
    } else {
      throw wire::Malformed("a message out of its turn");
    }
  }
  if (const std::string complaint = link.complaint(); !complaint.empty()) {
    throw wire::Malformed(complaint);
  }
}

int complain(int errors, std::string_view message) {
  static_cast<void>(os::write_all(errors, fmt::format("leat --engine: {}\n", message)));
  return 2;
}

} // namespace

EngineSocket open_engine_socket() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_failure("connect to an engine", errno);
  }
  return {os::Descriptor(ends[0]), os::Descriptor(ends[1])};
}

int serve_engine(const vm::BuiltinTable& builtins, std::span<const std::string_view> arguments) {
  const bool is_nearby = arguments.size() == 1 && arguments.front() == nearby_flag;
  if (!is_nearby && (!arguments.empty() || ::isatty(STDIN_FILENO) != 0)) {
    return complain(STDERR_FILENO, "`via` starts this itself, and talks to it through pipes; a "
                                   "terminal, as `ssh -t` or `docker exec -t` makes, will not do");
  }
  os::prepare_signals();
  // The standard error may be about to become a pipe that only the link reads.
  const os::Descriptor errors(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, engine_socket + 1));
  try {
    serve_front_end(builtins, is_nearby);
  } catch (const wire::Malformed& problem) {
    return complain(errors.get(), fmt::format("the front end sent {}", problem.what()));
  } catch (const Failure& failure) {
    return complain(errors.get(), failure.what());
  }
  if (const os::Interrupts signals = os::interrupts(); signals.count > 0) {
    os::die_of(signals.signal);
  }
  return 0;
}

} // namespace leat::shell::remote
