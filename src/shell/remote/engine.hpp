// `leat --engine`: runs one block, or a session of units, for a front end in another process.
#pragma once

#include "os/descriptor.hpp"
#include "vm/builtin.hpp"

#include <span>
#include <string_view>

namespace leat::shell::remote {

/// The word after `--engine` for an engine that leat started itself. The wire is then a socket on
/// descriptor 3, and not the standard input and output.
inline constexpr std::string_view nearby_flag = "--socket";

struct EngineSocket {
  os::Descriptor ours;
  os::Descriptor theirs;
};

/// Throws a `Failure` if the system has none to give.
EngineSocket open_engine_socket();

/// Takes the words after `--engine`, and gives the exit status.
int serve_engine(const vm::BuiltinTable& builtins, std::span<const std::string_view> arguments);

} // namespace leat::shell::remote
