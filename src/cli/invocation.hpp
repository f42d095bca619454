// What a command line without a subcommand asks for.
#pragma once

#include "base/flags.hpp"
#include "shell/confinement/flags.hpp"

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace leat::cli {

struct Invocation {
  enum class Mode : std::uint8_t { standard_input, file, command, help, version };

  Mode mode = Mode::standard_input;
  /// The file's path, or the command's text.
  std::string source;
  std::vector<std::string> arguments;
  bool session = false;
  bool login = false;
  bool trace = false;
  shell::OversightFlags oversight;
};

/// Flags end at the script; all that follows is the script's own. The error is for `refuse_usage`.
std::expected<Invocation, std::string> read_invocation(Arguments arguments);

std::string_view usage();

/// Says what is wrong with a command line, and gives the status for that.
int refuse_usage(std::string_view problem, std::string_view command = "leat");

/// Writes to standard output, and gives 0, or 1 if that fails.
int print(std::string_view text);

} // namespace leat::cli
