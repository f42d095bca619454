#include "mcp/settings.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <array>
#include <cstdlib>
#include <map>

namespace leat::mcp {

std::expected<Settings, int> parse_settings(std::span<const std::string_view> arguments) {
  Settings settings;
  bool net = false;
  CLI::App app(
      "Serves a typed, confined shell to a coding agent, over the Model Context Protocol.\n"
      "A session may use the working folder and a temporary one, without the network.",
      "leat mcp");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* word,
                            const char* meaning) {
    app.add_option(flag, list, meaning)->option_text(word)->allow_extra_args(false);
  };
  add_list("--read", settings.allowed.read, "PATH", "Also allow reading this");
  add_list("--write", settings.allowed.write, "PATH", "Also allow reading and writing this");
  add_list("--exec", settings.allowed.exec, "NAME", "Allow only the programs named so");
  add_list("--env", settings.variables, "NAME[=VALUE]", "Pass this variable on, or set it");
  app.add_flag("--net,!--no-net", net, "Allow the network");
  app.add_option("--audit", settings.allowed.audit_file, "Write every event there, as JSON Lines")
      ->option_text("FILE");
  app.add_option("--timeout", settings.timeout_seconds, "For a run that names none (120)")
      ->option_text("SECONDS")
      ->check(CLI::PositiveNumber);
  app.add_option("--max-output", settings.output_limit, "To keep of each output (16000)")
      ->option_text("BYTES")
      ->check(CLI::Range(100, 100'000'000));
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return std::unexpected(app.exit(error) == 0 ? 0 : 2);
  }
  settings.allowed.no_net = !net;
  return settings;
}

std::vector<std::string> session_environment(const Settings& settings,
                                             const std::string& temporary_folder) {
  constexpr std::array basic{"PATH", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "PWD"};
  // The real home cannot be read, and many programs give up when their settings are there.
  std::map<std::string, std::string> values{
      {"HOME", temporary_folder}, {"TMPDIR", temporary_folder}, {"TERM", "dumb"}};
  std::vector<std::string> wanted(basic.begin(), basic.end());
  wanted.insert(wanted.end(), settings.variables.begin(), settings.variables.end());
  for (const std::string& variable : wanted) {
    if (const std::size_t equals = variable.find('='); equals != std::string::npos) {
      values[variable.substr(0, equals)] = variable.substr(equals + 1);
    } else if (const char* inherited = std::getenv(variable.c_str())) {
      values[variable] = inherited;
    }
  }
  std::vector<std::string> environment;
  environment.reserve(values.size());
  for (const auto& [name, value] : values) {
    environment.emplace_back(name).append("=").append(value);
  }
  return environment;
}

} // namespace leat::mcp
