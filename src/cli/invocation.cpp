#include "cli/invocation.hpp"

#include "base/text.hpp"
#include "os/descriptor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

namespace leat::cli {

namespace {

using Mode = Invocation::Mode;

struct Flag {
  std::string_view name;
  bool takes_value;
  void (*apply)(Invocation& invocation, std::string_view value);
};

constexpr auto flags = std::to_array<Flag>({
    {"-c", false, [](Invocation& to, std::string_view) { to.mode = Mode::command; }},
    {"-i", false, [](Invocation& to, std::string_view) { to.session = true; }},
    {"-l", false, [](Invocation& to, std::string_view) { to.login = true; }},
    {"--login", false, [](Invocation& to, std::string_view) { to.login = true; }},
    {"-h", false, [](Invocation& to, std::string_view) { to.mode = Mode::help; }},
    {"--help", false, [](Invocation& to, std::string_view) { to.mode = Mode::help; }},
    {"--version", false, [](Invocation& to, std::string_view) { to.mode = Mode::version; }},
    {"--trace", false, [](Invocation& to, std::string_view) { to.trace = true; }},
    {"--no-net", false, [](Invocation& to, std::string_view) { to.oversight.no_net = true; }},
    {"--read", true,
     [](Invocation& to, std::string_view path) { to.oversight.read.emplace_back(path); }},
    {"--write", true,
     [](Invocation& to, std::string_view path) { to.oversight.write.emplace_back(path); }},
    {"--exec", true,
     [](Invocation& to, std::string_view name) { to.oversight.exec.emplace_back(name); }},
    {"--audit", true,
     [](Invocation& to, std::string_view path) { to.oversight.audit_file = path; }},
});

std::string unknown_flag(std::string_view name) {
  std::array<std::string_view, flags.size()> names;
  std::ranges::transform(flags, names.begin(), &Flag::name);
  std::string problem = fmt::format("there is no flag `{}`", excerpt(name));
  if (name == "-e" || name == "-u") {
    return problem + ": every failure stops a script, and every name is checked";
  }
  const auto near = name == "-x"      ? std::optional<std::string_view>("--trace")
                    : name.size() > 2 ? nearest_name(name, names)
                                      : std::nullopt;
  return near ? fmt::format("{}; did you mean `{}`?", problem, *near) : problem;
}

/// Takes the flag's value from the arguments, unless it was given after `=`.
std::expected<void, std::string> apply_flag(Invocation& invocation, std::string_view word,
                                            Arguments& rest) {
  const std::string_view name = word.substr(0, word.find('='));
  const auto* flag = std::ranges::find(flags, name, &Flag::name);
  if (flag == flags.end()) {
    return std::unexpected(unknown_flag(name));
  }
  if (name.size() < word.size() && !flag->takes_value) {
    return std::unexpected(fmt::format("`{}` takes no value", name));
  }
  std::string_view value = word.substr(std::min(name.size() + 1, word.size()));
  if (flag->takes_value && name.size() == word.size()) {
    if (rest.empty()) {
      return std::unexpected(fmt::format("`{}` needs a value", name));
    }
    value = rest.front();
    rest = rest.subspan(1);
  }
  flag->apply(invocation, value);
  return {};
}

/// Letters may share a dash, as in `-lc`.
std::expected<void, std::string> apply_word(Invocation& invocation, std::string_view word,
                                            Arguments& rest) {
  if (word.starts_with("--")) {
    return apply_flag(invocation, word, rest);
  }
  for (const char letter : word.substr(1)) {
    if (auto applied = apply_flag(invocation, std::string{'-', letter}, rest); !applied) {
      return applied;
    }
  }
  return {};
}

} // namespace

std::expected<Invocation, std::string> read_invocation(Arguments arguments) {
  Invocation invocation;
  while (!arguments.empty() && arguments.front().starts_with('-') && arguments.front() != "-") {
    const std::string_view word = arguments.front();
    // A command's text may start with a dash: `-c -1`.
    if (invocation.mode == Mode::command && word != "--" &&
        std::ranges::count(flags, word, &Flag::name) == 0) {
      break;
    }
    arguments = arguments.subspan(1);
    if (word == "--") {
      break;
    }
    if (auto applied = apply_word(invocation, word, arguments); !applied) {
      return std::unexpected(std::move(applied.error()));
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

int refuse_usage(std::string_view problem) {
  (void)os::write_all(STDERR_FILENO,
                      fmt::format("leat: {}\n`leat --help` shows the usage.\n", problem));
  return 2;
}

int print(std::string_view text) {
  return os::write_all(STDOUT_FILENO, text) ? 0 : 1;
}

} // namespace leat::cli
