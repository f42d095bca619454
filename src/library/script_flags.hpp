// Reads a script's arguments against a record of flags and their defaults.
#pragma once

#include "value/value.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leat::library {

/// The record `[flags, rest]`, or nothing if the arguments ask for help. A flag that is unknown or
/// has a bad value is a `Failure` with status 2.
std::optional<Value> read_script_flags(std::string_view script, const Value& defaults,
                                       std::span<const Value> arguments);

/// What `--help` shows. The comment that opens the script's source describes it, and a comment
/// after a default describes that flag.
std::string script_help(std::string_view script, std::string_view source,
                        std::string_view defaults_source, const Value& defaults);

} // namespace leat::library
