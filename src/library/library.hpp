// Every builtin, by topic. To add a topic, write `topics/NAME.cpp` and define in it
//
//   std::span<const vm::Builtin> NAME_builtins();
//
// The build lists that folder, so no other file changes.
#pragma once

#include "vm/builtin.hpp"

#include <span>
#include <string_view>

namespace leat::library {

struct Topic {
  /// Its file's name, less the extension.
  std::string_view name;
  std::span<const vm::Builtin> (*entries)();
};

/// In the order of their names.
std::span<const Topic> topics();

/// The one table of all topics. The entries are constants, so making it only links their names.
const vm::BuiltinTable& builtins();

} // namespace leat::library
