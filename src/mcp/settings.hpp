// What the command line of `leat mcp` decides.
#pragma once

#include "base/flags.hpp"
#include "shell/confinement/flags.hpp"

#include <cstddef>
#include <expected>
#include <string>
#include <vector>

namespace leat::mcp {

struct Settings {
  /// What is allowed beyond the working folder and the temporary one.
  shell::OversightFlags oversight{.no_net = true};
  /// Variables to pass on beyond the basic ones, each as `NAME` or `NAME=value`.
  std::vector<std::string> variables;
  double timeout_seconds = 120;
  /// Of each output, and of the value.
  std::size_t output_limit = 16000;
};

/// The error is the status to exit with, after help or a complaint has been printed.
std::expected<Settings, int> parse_settings(Arguments arguments);

/// Every variable of a session's environment, as `NAME=value`.
std::vector<std::string> session_environment(const Settings& settings,
                                             const std::string& temporary_folder);

} // namespace leat::mcp
