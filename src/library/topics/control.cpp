// Failing, recovering and ending.
#include "library/library.hpp"
#include "shell/shell.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace leat::library {
namespace {

using shell::Shell;

int checked_status(std::string_view builtin, const Value& status, int lowest) {
  constexpr int highest = 255;
  if (status.as_int() < lowest || status.as_int() > highest) {
    throw Failure(failures::bad_argument,
                  fmt::format("{}: the status {} is not from {} to {}", builtin, status.as_int(),
                              lowest, highest),
                  status.as_int() == 0 ? "0 means success: `exit 0` ends the script with it" : "");
  }
  return static_cast<int>(status.as_int());
}

Value raise_record(vm::Call& call) {
  const Value& error = call[0];
  Failure failure =
      Shell::of(call).recovered_failure(error).value_or(Failure(failures::raised, {}));
  failure.diagnostic.message = error.field("message").as_text();
  if (const Value* status = given_field(error, "status")) {
    failure.status = checked_status("fail", *status, 1);
  }
  if (const Value* command = error.find("cmd");
      command != nullptr && command->is(ValueKind::string)) {
    failure.command = command->as_text();
  }
  return call.fail(std::move(failure));
}

Value raise_message(vm::Call& call) {
  return call.fail({failures::raised, std::string(call.text(0))});
}

Value exit_script(vm::Call& call) {
  throw shell::Exit{call[0].is_unit() ? 0 : checked_status("exit", call[0], 0)};
}

Value guard_block(vm::Call& call) {
  return Shell::of(call).guard([&] { return call.apply(call[0]); }, [&] { call.apply(call[1]); });
}

Value attempt_block(vm::Call& call) {
  call.machine().apply_ignoring_failure(call[0]);
  return {};
}

Value allow_statuses(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const Shell::Restore undo(shell, &shell::Context::allowed_statuses);
  for (const Value& status : call[0].items()) {
    shell.change_context().allowed_statuses.push_back(checked_status("allow-status", status, 0));
  }
  return call.apply(call[1]);
}

Value block_succeeds(vm::Call& call) {
  try {
    call.apply(call[0]);
  } catch (const Failure& failure) {
    if (failure.diagnostic.code != failures::program_failed.id) {
      throw;
    }
    return Value::boolean(false);
  }
  return Value::boolean(true);
}

Value complete_block(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const auto output = std::make_shared<shell::CaptureSink>();
  const auto errors = std::make_shared<shell::CaptureSink>();
  int status = 0;
  std::string own_message;
  try {
    const Shell::Obligation to_take_the_output(shell);
    shell.with_streams({.input = shell.scope().streams.input, .output = output, .errors = errors},
                       [&] { return call.apply(call[0]); });
  } catch (const Failure& failure) {
    status = failure.status;
    // A program has said for itself what went wrong.
    if (failure.diagnostic.code != failures::program_failed.id) {
      own_message = failure.diagnostic.message + '\n';
    }
  }
  Value error_text = errors->take();
  append_text(error_text, own_message);
  return make_record(
      {{"status", Value::integer(status)}, {"stdout", output->take()}, {"stderr", error_text}});
}

/// A try that may not be the last. If it fails there is no value, and its output is dropped.
std::optional<Value> try_with_held_output(Shell& shell, const Shell::Body& body) {
  const auto held = std::make_shared<shell::HeldSink>();
  const auto pass_on = [&] {
    held->read(0, held->size(), [&](std::string_view piece) { shell.output().write(piece); });
    shell.output().end_message();
  };
  shell::Streams streams = shell.scope().streams;
  if (!streams.output->is_terminal()) {
    streams.output = held;
  }
  std::optional<Value> result;
  shell.guard(
      [&] {
        try {
          result = shell.with_streams(streams, body);
        } catch (const Failure&) {
          streams.output.reset();
        }
        return Value();
      },
      [&] {
        if (streams.output == held) {
          pass_on();
        }
      });
  return result;
}

Value retry_with_pauses(vm::Call& call, double first_pause, const Value& block) {
  const std::int64_t tries = call.integer(0);
  if (tries < 1 || first_pause < 0) {
    throw Failure(failures::bad_argument,
                  tries < 1 ? fmt::format("cannot try {} times", tries)
                            : "cannot wait for less than no time",
                  "the count includes the first try, and the wait is in seconds");
  }
  Shell& shell = Shell::of(call);
  const auto body = [&] { return call.apply(block); };
  double pause = first_pause;
  for (std::int64_t tried = 1; tried < tries; ++tried) {
    if (auto result = try_with_held_output(shell, body)) {
      return std::move(*result);
    }
    if (pause > 0) {
      shell.sleep(std::exchange(pause, pause * 2));
    }
  }
  return body();
}

constexpr auto control_entries = std::to_array<vm::Builtin>({
    {.signature = {"fail", "[message: String, status?: Int, ...r] -> a"},
     .summary = "Raises a failure, with status 1 unless one is given; `fail $e` raises again what "
                "`try` caught.",
     .example = "try { fail [status: 3, message: 'no route'] } { |e| echo $e[status] $e[message] }",
     .output = "3 no route\n",
     .body = raise_record},
    {.signature = {"die", "String -> a"},
     .summary = "Raises a failure with this message and status 1.",
     .example = "try { die 'no route' } { |e| echo $e[message] }",
     .output = "no route\n",
     .body = raise_message},
    {.signature = {"exit", "optional Int -> a"},
     .summary =
         "Ends the script with this status, or 0, after its cleanups; `try` does not catch it.",
     .example = "guard { exit 0 } { echo cleaned }\necho never",
     .output = "cleaned\n",
     .body = exit_script},
    {.signature = {"quit", "optional Int -> a"},
     .summary = "Does what `exit` does.",
     .example = "echo bye\nquit",
     .output = "bye\n",
     .body = exit_script},
    {.signature = {"try", "{F[i,o] a} -> {Error -> F[j,p] a} -> F[i|j,o|p] a",
                   program::Lowering::recover},
     .summary = "Runs the first block, and if it fails, gives the second "
                "`[status, message, cmd, line]`.",
     .example = "try { sh -c 'exit 4' } { |e| echo $e[cmd] gave $e[status] }",
     .output = "sh gave 4\n"},
    {.signature = {"guard", "{F[i,o] a} -> {F[j,p] dropped b} -> F[i|j,o|p] a"},
     .summary = "Runs the first block and then always the second, even after a failure, `exit` or "
                "a signal.",
     .example = "attempt { guard { die 'oops' } { echo cleaned } }",
     .output = "cleaned\n",
     .body = guard_block},
    {.signature = {"attempt", "{F[i,o] a} -> F[i,o] Unit"},
     .summary = "Runs the block, and ignores a failure.",
     .example = "attempt { ^false }\necho going on",
     .output = "going on\n",
     .body = attempt_block},
    {.signature = {"allow-status", "[Int] -> {F[i,o] a} -> F[i,o] a"},
     .summary = "Counts these exit statuses as success for every program that the block runs.",
     .example = "allow-status [1] { grep absent /dev/null } | wc -l",
     .output = "0\n",
     .body = allow_statuses},
    {.signature = {"succeeds", "{F[i,o] a} -> F[i,o] Bool"},
     .summary = "Gives `false` if a program in the block exits with a status other than 0; any "
                "other failure passes.",
     .example = "echo !{succeeds { test -d / }} !{succeeds { test -f / }}",
     .output = "true false\n",
     .body = block_succeeds},
    {.signature = {"complete",
                   "{F[i,o] a} -> F[i,none] [status: Int, stdout: String, stderr: String]"},
     .summary =
         "Gives the block's status and both its outputs, as they were written, whatever failed.",
     .example = "complete { sh -c 'echo out; echo err >&2; exit 3' } | to-json",
     .output = "{\"status\":3,\"stdout\":\"out\\n\",\"stderr\":\"err\\n\"}\n",
     .body = complete_block},
    {.signature = {"retry", "Int -> {F[i,o] a} -> F[i,o] a"},
     .summary =
         "Runs the block until it succeeds, this many times at most; off a terminal only the "
         "last try's output is passed on.",
     .example = "retry 3 { sh -c 'echo x >> tries; wc -l < tries; test $(wc -l < tries) = 2' }",
     .output = "2\n",
     .body = [](vm::Call& call) { return retry_with_pauses(call, 0, call[1]); }},
    {.signature = {"retry-after", "Int -> n:number -> {F[i,o] a} -> F[i,o] a"},
     .summary = "Does what `retry` does, but waits between tries: this many seconds, and twice as "
                "long each time.",
     .example = "retry-after 2 0.01 { ^false } ? echo gave up",
     .output = "gave up\n",
     .body = [](vm::Call& call) { return retry_with_pauses(call, call[1].as_float(), call[2]); }},
});

} // namespace

std::span<const vm::Builtin> control_builtins() {
  return control_entries;
}

} // namespace leat::library
