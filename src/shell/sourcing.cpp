#include "shell/sourcing.hpp"

#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/input.hpp"
#include "shell/pipeline/pipeline.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>

namespace leat::shell {

namespace {

/// `sh` drops other names, and sets these few by itself.
bool is_scripts_to_change(std::string_view name) {
  const auto is_name_part = [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '_';
  };
  return std::ranges::all_of(name, is_name_part) && name != "_" && name != "PWD" &&
         name != "OLDPWD" && name != "SHLVL" && !name.empty();
}

std::string text_to_source(Shell& shell, std::string_view path) {
  Input file(shell,
             std::make_shared<Source>(open_file(shell, path, O_RDONLY), escape_controls(path)));
  // What is read from a pipe here would be missing when `sh` opens it.
  std::string text(file.unread_size() ? file.read_all().as_text() : "");
  const bool has_mark = text.starts_with(byte_order_mark);
  if (has_mark || text.contains("\r\n")) {
    throw Failure(failures::bad_argument,
                  fmt::format("source-env: `{}` has {}, which `sh` would misread", excerpt(path),
                              has_mark ? "a byte-order mark" : "Windows line ends"),
                  "convert it with `dos2unix`");
  }
  return text;
}

bool has_export_line(std::string_view text) {
  return std::ranges::any_of(text | std::views::split('\n'), [](const auto& piece) {
    std::string_view line(piece.begin(), piece.end());
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.starts_with("export ") || line.starts_with("export\t");
  });
}

std::string environment_after(Shell& shell, std::string_view path) {
  // A list of settings, such as `.env` or /etc/os-release, exports nothing and means all of it.
  const std::string script =
      fmt::format(R"({}. "$0" >&2 </dev/null; exec /usr/bin/env -0)",
                  has_export_line(text_to_source(shell, path)) ? "" : "set -a; ");
  const Shell::Restore undo(shell, &Context::allowed_statuses);
  shell.change_context().allowed_statuses.clear();
  try {
    const Value output = shell.capture([&] {
      run_command(shell, {"/bin/sh", "-c", script, absolute_path(shell, path)},
                  program::StageKind::program);
      return Value();
    });
    return std::string(output.as_text());
  } catch (Failure& failure) {
    if (failure.diagnostic.code == failures::program_failed.id) {
      failure.diagnostic.message =
          fmt::format("source-env: `{}` ended with status {}", excerpt(path), failure.status);
      failure.diagnostic.hint = "it is run by /bin/sh, so it may not use what only bash has";
      failure.diagnostic.labels.clear();
    }
    throw;
  }
}

} // namespace

void source_environment(Shell& shell, std::string_view path) {
  const std::string listing = environment_after(shell, path);
  if (listing.empty()) {
    throw Failure(failures::system,
                  fmt::format("source-env: `{}` exits before its end", excerpt(path)),
                  "a script that is sourced leaves early with `return`");
  }
  Overrides after;
  for (const std::string& entry : shell.context().variables()) {
    after.emplace(entry.substr(0, entry.find('=')), std::nullopt);
  }
  for (const auto piece : listing | std::views::split('\0')) {
    const std::string_view entry(piece.begin(), piece.end());
    if (const std::size_t equals = entry.find('='); equals != std::string_view::npos) {
      after[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
    }
  }
  for (const auto& [name, value] : after) {
    if (is_scripts_to_change(name) && shell.context().variable(name) != value) {
      shell.change_context().set_variable(name, value);
    }
  }
}

} // namespace leat::shell
