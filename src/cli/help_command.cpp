#include "cli/help_command.hpp"

#include "library/reference.hpp"
#include "shell/shell.hpp"

namespace leat::cli {

int run_help(shell::Shell& shell, Arguments arguments) {
  shell::Output& output = shell.output();
  if (arguments.empty() || arguments.front() == "--help" || arguments.front() == "-h") {
    output.write(library::help_text(""));
    output.write("`leat --help` shows how to run scripts.\n");
    return 0;
  }
  if (arguments.front() == "--markdown") {
    output.write(library::reference_page());
    return 0;
  }
  std::string_view separator;
  for (const std::string_view name : arguments) {
    output.write(separator);
    output.write(library::help_text(name));
    separator = "\n";
  }
  return 0;
}

} // namespace leat::cli
