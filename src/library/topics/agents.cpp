// The three doors of `leat mcp`. The server keeps what is behind them, so it outlasts an engine.
#include "codec/admission.hpp"
#include "shell/confinement/granting.hpp"
#include "shell/remote/engine_session.hpp"
#include "shell/remote/seed.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <string_view>
#include <utility>

namespace leat::library {
namespace {

/// Every tag's answer is admitted, even a `()`.
Value through_host_door(const vm::Call& call, std::string_view name, wire::Topic topic,
                        std::optional<wire::Seed> fork = {}) {
  shell::Shell& shell = shell::Shell::of(call);
  const std::optional<Value> answer =
      shell::remote::ask_front_end(shell, topic, call[0], std::move(fork));
  if (!answer) {
    throw Failure(failures::wire, fmt::format("{}: only a session of `leat mcp` has this", name),
                  "a script has `let` for data, and `spawn` and `via` for other work");
  }
  return codec::admit({name, call.site(), call.unit().index, call.code().id(),
                       shell.session().part<codec::Fixings>()},
                      *answer);
}

Value pins_door(vm::Call& call) {
  return through_host_door(call, "pins", wire::Topic::pins);
}

Value transcript_door(vm::Call& call) {
  return through_host_door(call, "transcript", wire::Topic::transcript);
}

Value agents_door(vm::Call& call) {
  std::optional<wire::Seed> fork;
  if (call[0].variant_tag().as_text() == "start") {
    shell::Shell& shell = shell::Shell::of(call);
    shell::Context context = shell.context();
    if (const Value* grant = given_field(call[0].payload(), "grant")) {
      context.oversight = context.oversight.narrowed(shell::grant_from(call, *grant));
    }
    fork = shell::remote::fork_seed(shell, std::move(context));
  }
  return through_host_door(call, "agents", wire::Topic::agents, std::move(fork));
}

constexpr std::array agent_entries = std::to_array<vm::Builtin>({
    {.signature =
         {"pins",
          "<`set [key: String, value: v:data] | `read String | `list | `clear String> -> ?a"},
     .summary = "Under `leat mcp`: keeps named data for the session.",
     .example = "pins `set [key: port, value: 8080]\nlet port = pins `read port\necho $[port + 1]",
     .body = pins_door},
    {.signature = {"transcript", "<`last Int> -> ?a"},
     .summary = "Under `leat mcp`: gives the latest runs, as `[source, status, stdout, stderr]`.",
     .example = "for !{transcript `last 3} { |run| echo $run[status] $run[source] }",
     .body = transcript_door},
    {.signature = {"agents",
                   "<`start [name: String, grant?: [exec?: [String], read?: [String], "
                   "write?: [String], net?: Bool]] | `send [to: String, source: String] | "
                   "`reply v:data | `read String | `list | `cancel String> -> ?a"},
     .summary = "Under `leat mcp`: forks the session into confined children, and talks to them.",
     .example = "agents `start [name: judge, grant: [write: []]]\n"
                "agents `send [to: judge, source: 'agents `reply [verdict: fine]']\n"
                "let answer = agents `read judge\necho $answer[reply][verdict]",
     .body = agents_door},
});

} // namespace

std::span<const vm::Builtin> agents_builtins() {
  return agent_entries;
}

} // namespace leat::library
