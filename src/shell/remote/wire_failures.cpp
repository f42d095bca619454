#include "shell/remote/wire_failures.hpp"

#include "base/text.hpp"
#include "os/signals.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

namespace leat::shell::remote {
namespace {

constexpr int not_runnable_status = 126;
constexpr int not_found_status = 127;
constexpr int ssh_failure_status = 255;

std::string joined(Transport words) {
  std::string text;
  for (const std::string& word : words) {
    text += text.empty() ? word : " " + word;
  }
  return excerpt(text, 120);
}

std::string own_binary() {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = ::readlink("/proc/self/exe", path.data(), path.size());
  return size > 0 ? std::string(path.data(), static_cast<std::size_t>(size)) : "leat";
}

bool is_ssh(Transport transport) {
  return !transport.empty() && (transport.front() == "ssh" || transport.front().ends_with("/ssh"));
}

std::string how_to_copy(Transport transport) {
  const std::string copy =
      is_ssh(transport)
          ? fmt::format("scp {} {}:/usr/local/bin/leat", own_binary(), excerpt(transport.back()))
          : fmt::format("{} install -m 755 /dev/stdin /usr/local/bin/leat < {}", joined(transport),
                        own_binary());
  return "copy this binary to a folder on the PATH over there: " + copy;
}

std::string describe_exit(os::ExitStatus exit, std::string_view last_words) {
  std::string text = exit.signal != 0 ? "it died of " + os::signal_name(exit.signal)
                                      : fmt::format("it exited with status {}", exit.status);
  last_words = last_words.substr(0, last_words.find_last_not_of(" \r\n") + 1);
  last_words.remove_prefix(last_words.rfind('\n') + 1);
  return last_words.empty() ? text : fmt::format("{}: {}", text, excerpt(last_words, 160));
}

Failure transport_failure(Transport transport, std::string message, std::string hint, int status) {
  Failure failure(failures::wire, std::move(message), std::move(hint));
  failure.status = std::max(status, 1);
  failure.command = transport.empty() ? "via" : transport.front();
  return failure;
}

std::string_view name_at(const Location& binding) {
  return binding.file ? binding.file->text(binding.span) : std::string_view();
}

} // namespace

std::string describe(Transport transport) {
  return transport.empty() ? "the helper process" : fmt::format("`{}`", joined(transport));
}

Failure cannot_send(const wire::Unsendable& unsendable) {
  const auto& [kind, binding, reached_through] = unsendable;
  const bool is_handle = kind == ValueKind::handle;
  const std::string_view what = is_handle ? "a handle" : "a capability";
  const std::string_view name = name_at(binding);
  Failure failure(
      failures::wire,
      fmt::format("via: {} holds {}, which means nothing in another process",
                  name.empty() ? "the block" : fmt::format("`{}`", excerpt(name)), what),
      is_handle ? "await it before the `via` and mention only its value, or spawn inside the block"
                : "call its operations before the `via`, or put the `handle` inside the block");
  failure.diagnostic.labels = {{}};
  if (binding.file) {
    failure.diagnostic.labels.push_back({binding, fmt::format("this holds {}", what)});
  }
  if (reached_through.file && reached_through.span != binding.span) {
    failure.diagnostic.labels.push_back({reached_through, "the block reaches it through this"});
  }
  return failure;
}

Failure engine_not_started(Transport transport, os::ExitStatus exit, std::string_view last_words) {
  const std::string how = describe_exit(exit, last_words);
  if (transport.empty()) {
    return transport_failure(transport, "the helper process did not start: " + how, {},
                             exit.status);
  }
  if (exit.status == not_found_status || exit.status == not_runnable_status) {
    return transport_failure(
        transport,
        fmt::format("via: leat is missing or cannot run at {} ({})", describe(transport), how),
        how_to_copy(transport), exit.status);
  }
  std::string hint = fmt::format("check that this works: {} leat --version", joined(transport));
  if (!is_ssh(transport) || exit.status != ssh_failure_status) {
    hint += "; if leat is missing or of another version, " + how_to_copy(transport);
  }
  return transport_failure(transport,
                           fmt::format("via: {} did not start leat ({})", describe(transport), how),
                           std::move(hint), exit.status);
}

Failure engine_lost(Transport transport, os::ExitStatus exit, std::string_view last_words) {
  return transport_failure(
      transport,
      fmt::format("the connection to {} was lost before the block ended ({})", describe(transport),
                  describe_exit(exit, last_words)),
      transport.empty() ? "a part of the block may have run"
                        : "a part of the block may have run; `docker exec` and `kubectl exec` need "
                          "-i to keep the connection open",
      exit.status);
}

Failure engine_silent(Transport transport, int seconds) {
  return transport_failure(transport,
                           fmt::format("the connection to {} was lost: nothing came for {} seconds",
                                       describe(transport), seconds),
                           "a part of the block may have run", 1);
}

Failure engine_stopped(Transport transport, int signal) {
  constexpr int signal_base = 128;
  return transport_failure(transport,
                           fmt::format("the block that ran in {} was stopped by {}",
                                       describe(transport), os::signal_name(signal)),
                           {}, signal_base + std::clamp(signal, 0, signal_base - 1));
}

Failure other_version(Transport transport, const wire::Hello& ours, const wire::Hello& theirs) {
  const auto spell = [&](const wire::Hello& hello) {
    return excerpt(ours.version == theirs.version
                       ? fmt::format("{} (build {})", hello.version, hello.build)
                       : hello.version);
  };
  return transport_failure(transport,
                           fmt::format("via: {} has another version of leat, {}, and this is {}",
                                       describe(transport), spell(theirs), spell(ours)),
                           how_to_copy(transport), 1);
}

Failure wrong_answer(Transport transport, const Failure& refusal) {
  return transport_failure(
      transport, refusal.diagnostic.message,
      fmt::format("the block cannot give such a value, so the leat at {} is faulty",
                  describe(transport)),
      1);
}

Failure not_the_wire(Transport transport, const wire::Malformed& problem) {
  return transport_failure(
      transport, fmt::format("via: {} sent {}", describe(transport), problem.what()),
      "only leat may write to that standard output: keep a login banner or a start-up file such as "
      "~/.bashrc quiet when there is no terminal, and do not ask for one with -t",
      1);
}

} // namespace leat::shell::remote
