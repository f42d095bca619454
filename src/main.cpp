// Chooses the host that a command line asks for.
#include "cli/check_command.hpp"
#include "cli/explain_command.hpp"
#include "cli/format_command.hpp"
#include "cli/help_command.hpp"
#include "cli/invocation.hpp"
#include "cli/run.hpp"
#include "cli/schema_command.hpp"
#include "cli/test_command.hpp"
#include "library/library.hpp"
#include "lsp/server.hpp"
#include "mcp/server.hpp"
#include "os/descriptor.hpp"
#include "repl/configuration.hpp"
#include "repl/prompt.hpp"
#include "shell/remote/engine.hpp"
#include "shell/shell.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace leat {
namespace {

struct Subcommand {
  std::string_view name;
  int (*run)(Arguments arguments);
};

template <auto Run>
int with_shell(Arguments arguments) {
  return cli::run_with_shell(Run, arguments);
}

template <auto Run>
int with_library(Arguments arguments) {
  return Run(library::builtins(), arguments);
}

constexpr auto subcommands = std::to_array<Subcommand>({
    {"--engine", with_library<shell::remote::serve_engine>},
    {"check", with_shell<cli::run_check>},
    {"explain", cli::run_explain},
    {"fmt", with_shell<cli::run_format>},
    {"lsp", with_shell<lsp::serve>},
    {"mcp", with_library<mcp::serve>},
    {"schema", with_shell<cli::run_schema>},
    {"help", with_shell<cli::run_help>},
    {"test", with_shell<cli::run_tests>},
});

constexpr cli::Prompt prompt{
    .run = [](shell::Shell& shell,
              bool login) { return repl::run_prompt(shell, {.login = login}); },
    .login_statements =
        [](const shell::Shell& shell) { return repl::login_statements(shell.context()); }};

int dispatch(std::string_view own_name, Arguments arguments) {
  if (!arguments.empty()) {
    const auto* subcommand = std::ranges::find(subcommands, arguments.front(), &Subcommand::name);
    if (subcommand != subcommands.end()) {
      return subcommand->run(arguments.subspan(1));
    }
  }
  auto invocation = cli::read_invocation(arguments);
  if (!invocation) {
    return cli::refuse_usage(invocation.error());
  }
  // This is how `login` asks for a login shell.
  invocation->login = invocation->login || own_name.starts_with('-');
  return cli::run(*invocation, prompt);
}

} // namespace
} // namespace leat

int main(int count, char** words) {
  constexpr int status_own_fault = 70;
  try {
    leat::os::reserve_standard_streams();
    const std::vector<std::string_view> line(words, words + count);
    return line.empty() ? leat::dispatch("", {})
                        : leat::dispatch(line.front(), std::span(line).subspan(1));
  } catch (const std::bad_alloc&) {
    (void)leat::os::write_all(STDERR_FILENO, "leat: out of memory\n");
    return 1;
  } catch (const std::exception& fault) {
    (void)leat::os::write_all(STDERR_FILENO, "leat: internal error, not the script's fault: ");
    (void)leat::os::write_all(STDERR_FILENO, fault.what());
    (void)leat::os::write_all(STDERR_FILENO, "\n");
    return status_own_fault;
  }
}
