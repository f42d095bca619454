// What a session knows when its prompt appears: all that advice on the next entry can draw on.
#pragma once

#include "check/checker.hpp"
#include "shell/scope.hpp"
#include "value/value.hpp"
#include "vm/builtin.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

struct Surroundings {
  const vm::BuiltinTable* builtins = nullptr;
  check::Environment environment;
  check::ModuleLoader load_module;
  /// The value of a binding, or of `ENV`.
  std::function<std::optional<Value>(std::string_view name)> value_of;
  shell::Context context;

  std::vector<std::string> aliases() const {
    std::vector<std::string> names;
    for (const shell::HandlerFrame& frame : context.handlers) {
      for (const auto& named : frame.handlers->named) {
        names.push_back(named.first);
      }
    }
    return names;
  }
};

} // namespace leat::repl
