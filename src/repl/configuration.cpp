#include "repl/configuration.hpp"

#include "base/text.hpp"
#include "repl/completion/quoting.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace leat::repl {
namespace {

std::string in_home(const shell::Context& context, std::string_view path) {
  const std::string_view home = context.variable("HOME").value_or("");
  return home.empty() ? "" : fmt::format("{}/{}", home, path);
}

/// The XDG rules call a relative base folder invalid.
std::string in_base_folder(const shell::Context& context, std::string_view variable,
                           std::string_view usual, std::string_view name) {
  const std::string_view base = context.variable(variable).value_or("");
  return base.starts_with('/') ? fmt::format("{}/leat/{}", base, name)
                               : in_home(context, fmt::format("{}/leat/{}", usual, name));
}

std::string short_folder(const shell::Context& context, std::size_t width) {
  std::string path = context.folder->path();
  const std::string home = in_home(context, "");
  if (home.size() > 2 && (path + "/").starts_with(home)) {
    path.replace(0, home.size() - 1, "~");
  }
  std::string_view end = path;
  while (display_width(end) > width && end.find('/', 1) != std::string_view::npos) {
    end.remove_prefix(end.find('/', 1));
  }
  return (end.size() < path.size() ? "…" : "") + escape_controls(end);
}

} // namespace

std::string rc_path(const shell::Context& context) {
  return in_base_folder(context, "XDG_CONFIG_HOME", ".config", "rc.leat");
}

std::string history_path(const shell::Context& context) {
  return in_base_folder(context, "XDG_STATE_HOME", ".local/state", "history");
}

std::string cell_folder(const shell::Context& context) {
  return in_base_folder(context, "XDG_STATE_HOME", ".local/state", "cells");
}

std::vector<std::string> login_statements(const shell::Context& context) {
  std::vector<std::string> statements;
  for (const std::string& path : {std::string("/etc/profile"), in_home(context, ".profile")}) {
    if (::access(path.c_str(), F_OK) == 0) {
      statements.push_back("source-env " + spell_text(path, 0));
    }
  }
  return statements;
}

Abilities terminal_abilities(const shell::Context& context) {
  const std::string_view kind = context.variable("TERM").value_or("");
  const bool escapes = !kind.empty() && kind != "dumb";
  return {.escapes = escapes,
          .colour = escapes && context.variable("NO_COLOR").value_or("").empty()};
}

Picture default_prompt(const shell::Context& context, int status, WindowSize window) {
  Picture prompt(terminal_abilities(context).colour);
  prompt.add(short_folder(context, window.columns / 3), {Role::folder});
  if (status != 0) {
    prompt.add(fmt::format(" [{}]", status), {Role::problem});
  }
  prompt.add("> ");
  return prompt;
}

} // namespace leat::repl
