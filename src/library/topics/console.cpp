// Talking to whoever runs the script.
#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "library/library.hpp"
#include "shell/input.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "value/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

namespace leat::library {
namespace {

void write_message(shell::Output& output, std::span<const Value> values) {
  for (const Value& value : values) {
    if (&value != values.data()) {
      output.write(' ');
    }
    if (value.is(ValueKind::string)) {
      output.write(value.as_text());
    } else if (value.is(ValueKind::integer) || value.is(ValueKind::floating)) {
      write_scalar(output.buffer(), value);
    } else {
      output.write(codec::display(value));
    }
  }
  output.write('\n');
  output.end_message();
}

Value echo_words(vm::Call& call) {
  write_message(shell::Shell::of(call).output(), call[0].items());
  return {};
}

Value warn_user(vm::Call& call) {
  write_message(shell::Shell::of(call).errors(), call.arguments());
  return {};
}

Value ask_user(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  shell.errors().write(call.text(0));
  shell.errors().end_message();
  shell::Input input(shell);
  std::string line = input.read_line();
  if (line.empty() && !input.is_terminal()) {
    // The input may be data that a loop owns or has used up, while a person is there all the same.
    if (os::Descriptor terminal(::open("/dev/tty", O_RDONLY | O_CLOEXEC)); terminal) {
      shell::Input typed(shell,
                         std::make_shared<shell::Source>(std::move(terminal), "the terminal"));
      line = typed.read_line();
    }
  }
  if (line.empty()) {
    shell.errors().write('\n');
    throw Failure(
        failures::system,
        fmt::format("ask: the input ended before `{}` was answered", excerpt(call.text(0))),
        "pipe the answer in, or give a default: `ask PROMPT ? 'default'`");
  }
  return Value::string(shell::without_line_end(line));
}

constexpr auto console_entries = std::to_array<vm::Builtin>({
    {.signature = {"echo", "...data -> F[none,bytes] Unit"},
     .summary = "Writes its arguments, with spaces between and a line end; text as it is, other "
                "data as JSON.",
     .example = "echo ports: [80, 443]",
     .output = "ports: [80,443]\n",
     .body = echo_words},
    {.signature = {"warn", "a:data -> Unit"},
     .summary = "Writes a line to standard error, so that it is neither captured nor piped.",
     .example = "warn 'the disk is nearly full' 2> log\ncat log",
     .output = "the disk is nearly full\n",
     .body = warn_user},
    {.signature = {"ask", "String -> F[bytes,none] String"},
     .summary = "Shows the prompt on standard error, and gives the next line of the input, or else "
                "of the terminal.",
     .example = "let name = echo Ada | ask 'Name? ' 2> /dev/null\necho \"Hello, $name\"",
     .output = "Hello, Ada\n",
     .body = ask_user},
});

} // namespace

std::span<const vm::Builtin> console_builtins() {
  return console_entries;
}

} // namespace leat::library
