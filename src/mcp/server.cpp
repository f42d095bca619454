#include "mcp/server.hpp"

#include "mcp/host.hpp"
#include "mcp/protocol.hpp"
#include "os/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>

namespace leat::mcp {
namespace {

/// How long calls that are under way get once the input has ended.
constexpr std::chrono::seconds parting_time{2};

int milliseconds_until(os::Clock::time_point time) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(time - os::Clock::now());
  return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
}

/// One thread serves the client and every engine, and never waits for a run.
void serve_client(Host& host) {
  constexpr os::Clock::time_point never = os::Clock::time_point::max();
  Protocol protocol(host);
  os::Clock::time_point parting = never;
  while (os::interrupts().count == 0 && os::Clock::now() < parting &&
         (parting == never || protocol.has_open_calls())) {
    std::vector<pollfd> interests{{.fd = parting == never ? STDIN_FILENO : -1, .events = POLLIN},
                                  {.fd = STDOUT_FILENO}};
    host.add_interests(interests);
    ::poll(interests.data(), interests.size(),
           milliseconds_until(std::min(parting, host.next_alarm().value_or(never))));
    if (interests[1].revents != 0) {
      return;
    }
    // Engines come first, so that one which has died is not given the next run.
    host.advance();
    if (interests[0].revents != 0) {
      if (const std::optional<std::string> bytes = wire::read_chunk(STDIN_FILENO)) {
        protocol.receive(*bytes);
        parting = bytes->empty() ? os::Clock::now() + parting_time : never;
      }
    }
  }
}

} // namespace

int serve(const vm::BuiltinTable& builtins, std::span<const std::string_view> arguments) {
  const std::expected<Settings, int> settings = parse_settings(arguments);
  if (!settings) {
    return settings.error();
  }
  os::prepare_signals();
  std::atomic<int> is_woken = 0;
  os::Waker waker(is_woken);
  os::wake_on_interrupts(&waker);
  os::catch_interrupts();
  int status = 0;
  try {
    Host host(builtins, *settings);
    serve_client(host);
    waker.rest();
  } catch (const Failure& failure) {
    static_cast<void>(os::write_all(STDERR_FILENO, render(failure.diagnostic, false)));
    status = 2;
  }
  os::wake_on_interrupts(nullptr);
  if (const os::Interrupts signals = os::interrupts(); signals.count > 0) {
    os::die_of(signals.signal);
  }
  return status;
}

} // namespace leat::mcp
