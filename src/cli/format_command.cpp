#include "cli/format_command.hpp"

#include "base/text.hpp"
#include "cli/invocation.hpp"
#include "os/replacement.hpp"
#include "shell/files.hpp"
#include "shell/modules.hpp"
#include "shell/outcome.hpp"
#include "shell/output.hpp"
#include "shell/shell.hpp"
#include "syntax/formatter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace leat::cli {
namespace {

constexpr std::string_view format_usage = R"(Usage: leat fmt [--check] FILE...

Rewrites each script in the one style. A file with a syntax error is left as it is.
The file `-` is read from standard input and written to standard output.

  --check   change nothing; list the files that would change, and exit 1 if there are any
)";

os::Result<void> replace_text(shell::Shell& shell, std::string_view path, std::string_view text) {
  auto replacement = os::Replacement::begin(shell::find_destination(shell, path), std::nullopt);
  if (!replacement) {
    return std::unexpected(replacement.error());
  }
  const auto written = os::write_all(replacement->descriptor(), text);
  return written ? replacement->commit() : written;
}

/// Gives this file's part in the exit status.
int format_file(shell::Shell& shell, std::string_view path, bool only_check) {
  const SourcePtr source = shell::open_script(shell, path).source;
  const auto formatted = syntax::format(source);
  if (!formatted) {
    shell::report(shell, shell::Refused{formatted.error()});
    return 2;
  }
  if (path == "-" && !only_check) {
    shell.output().write(*formatted);
    return 0;
  }
  if (*formatted == source->text()) {
    return 0;
  }
  if (only_check) {
    shell.output().write(escape_controls(path) + '\n');
    return 1;
  }
  if (const auto replaced = replace_text(shell, path, *formatted); !replaced) {
    throw shell::file_failure(shell, "write", path, replaced.error());
  }
  return 0;
}

constexpr auto format_flags = std::to_array<Flag<bool>>({
    {"--check", false, [](bool& only_check, std::string_view) { only_check = true; }},
});

} // namespace

int run_format(shell::Shell& shell, Arguments arguments) {
  bool only_check = false;
  const auto paths = read_flags(format_flags, arguments, only_check);
  if (!paths) {
    return refuse_usage(paths.error().problem, "leat fmt");
  }
  if (paths->wants_help) {
    return print(format_usage);
  }
  if (paths->words.empty()) {
    return refuse_usage("`leat fmt` needs a file, or `-` for standard input", "leat fmt");
  }
  int status = 0;
  for (const std::string_view path : paths->words) {
    try {
      status = std::max(status, format_file(shell, path, only_check));
    } catch (const Failure& failure) {
      shell::report(shell, failure.diagnostic);
      status = 2;
    }
  }
  return status;
}

} // namespace leat::cli
