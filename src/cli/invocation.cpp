#include "cli/invocation.hpp"

#include "os/descriptor.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace leat::cli {

namespace {

using Mode = Invocation::Mode;

constexpr auto invocation_flags = shell::with_oversight_flags(std::to_array<Flag<Invocation>>({
    {"-c", false, [](Invocation& to, std::string_view) { to.mode = Mode::command; }},
    {"-i", false, [](Invocation& to, std::string_view) { to.session = true; }},
    {"-l", false, [](Invocation& to, std::string_view) { to.login = true; }},
    {"--login", false, [](Invocation& to, std::string_view) { to.login = true; }},
    {"-h", false, [](Invocation& to, std::string_view) { to.mode = Mode::help; }},
    {"--help", false, [](Invocation& to, std::string_view) { to.mode = Mode::help; }},
    {"--version", false, [](Invocation& to, std::string_view) { to.mode = Mode::version; }},
    {"--trace", false, [](Invocation& to, std::string_view) { to.trace = true; }},
}));

/// Other shells' flags get a word on what leat does instead.
std::string flag_problem(const BadFlag& flag) {
  if (flag.name == "-e" || flag.name == "-u") {
    return flag.problem + ": every failure stops a script, and every name is checked";
  }
  return flag.name == "-x" ? flag.problem + "; did you mean `--trace`?" : flag.problem;
}

} // namespace

std::expected<Invocation, std::string> read_invocation(Arguments arguments) {
  Invocation invocation;
  while (!arguments.empty() && is_flag(arguments.front())) {
    const std::string_view word = arguments.front();
    if (word == "--") {
      arguments = arguments.subspan(1);
      break;
    }
    // A command's text may start with a dash: `-c -1`.
    if (invocation.mode == Mode::command &&
        std::ranges::count(invocation_flags, word, &Flag<Invocation>::name) == 0) {
      break;
    }
    if (const auto taken = take_flag(invocation_flags, arguments, invocation); !taken) {
      return std::unexpected(flag_problem(taken.error()));
    }
  }
  if (arguments.empty()) {
    if (invocation.mode == Mode::command) {
      return std::unexpected("`-c` needs the text to run");
    }
    return invocation;
  }
  invocation.source = arguments.front();
  invocation.arguments.assign(arguments.begin() + 1, arguments.end());
  if (invocation.mode == Mode::standard_input && invocation.source != "-") {
    invocation.mode = Mode::file;
  }
  return invocation;
}

std::string_view usage() {
  return R"(leat: a shell whose scripts are checked before they run

Usage:
  leat [FLAG...] FILE [ARG...]      check a script, then run it
  leat [FLAG...] -c TEXT [ARG...]   the same for a text, and show its last value
  leat [FLAG...] [- ARG...]         the prompt on a terminal; otherwise run standard input
  leat check FILE...                report every error, and run nothing
  leat test [PATH...]               run the tests in *_test.leat files
  leat fmt [--check] FILE...        lay scripts out in the standard way
  leat schema FILE                  print the JSON Schema that a script's doors admit
  leat help [NAME]                  describe the library
  leat explain [CODE]               describe an error code
  leat lsp                          serve an editor
  leat mcp                          serve a coding agent

Flags:
  -i            a session, even without a terminal: each complete input is one unit
  -l, --login   first take on the variables that /etc/profile and ~/.profile export
  --trace       print each program's arguments as it starts
  --read PATH   allow reading only there (each of these three may be repeated)
  --write PATH  allow writing only there
  --exec NAME   allow running only this
  --no-net      allow no network
  --audit FILE  record each command, read and write as JSON Lines
  --version     print the version
  -h, --help    print this; after a subcommand, its own flags

The status is 0, 2 if the script is refused before it runs, or else that of its failure.
)";
}

int refuse_usage(std::string_view problem, std::string_view command) {
  (void)os::write_all(STDERR_FILENO, usage_complaint(command, problem));
  return 2;
}

int print(std::string_view text) {
  return os::write_all(STDOUT_FILENO, text) ? 0 : 1;
}

} // namespace leat::cli
