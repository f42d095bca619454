#include "mcp/settings.hpp"

#include "library/numerals.hpp"
#include "os/descriptor.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>

namespace leat::mcp {
namespace {

constexpr std::string_view mcp_usage = R"(Usage: leat mcp [FLAG...]

Serves a typed, confined shell to a coding agent, over the Model Context Protocol.
A session may use the working folder and a temporary one, without the network.

  --read PATH         also allow reading this (each of these four may be repeated)
  --write PATH        also allow reading and writing this
  --exec NAME         allow only the programs named so
  --env NAME[=VALUE]  pass this variable on, or set it
  --net, --no-net     allow the network, or not
  --audit FILE        write every event there, as JSON Lines
  --timeout SECONDS   for a run that names none (120)
  --max-output BYTES  to keep of each output (16000)
)";

/// What is no number becomes 0, which is out of range.
constexpr auto mcp_flags = shell::with_oversight_flags(std::to_array<Flag<Settings>>({
    {"--env", true, [](Settings& to, std::string_view name) { to.variables.emplace_back(name); }},
    {"--net", false, [](Settings& to, std::string_view) { to.oversight.no_net = false; }},
    {"--timeout", true,
     [](Settings& to, std::string_view text) {
       to.timeout_seconds = library::read_float(text).value_or(0);
     }},
    {"--max-output", true,
     [](Settings& to, std::string_view text) {
       to.output_limit = std::max<std::int64_t>(library::read_int(text).value_or(0), 0);
     }},
}));

std::unexpected<int> refuse_settings(std::string_view problem) {
  (void)os::write_all(STDERR_FILENO, usage_complaint("leat mcp", problem));
  return std::unexpected(2);
}

} // namespace

std::expected<Settings, int> parse_settings(Arguments arguments) {
  Settings settings;
  const auto operands = read_flags(mcp_flags, arguments, settings);
  if (!operands) {
    return refuse_settings(operands.error().problem);
  }
  if (operands->wants_help) {
    return std::unexpected(os::write_all(STDOUT_FILENO, mcp_usage) ? 0 : 1);
  }
  if (!operands->words.empty()) {
    return refuse_settings("`leat mcp` takes only flags, and each path needs a flag of its own");
  }
  if (settings.timeout_seconds <= 0) {
    return refuse_settings("`--timeout` takes a number of seconds above 0");
  }
  if (settings.output_limit < 100 || settings.output_limit > 100'000'000) {
    return refuse_settings("`--max-output` takes a number of bytes from 100 to 100000000");
  }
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
