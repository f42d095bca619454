// Finds modules' files, and runs each module once.
#pragma once

#include "check/checker.hpp"
#include "os/waker.hpp"
#include "value/value.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace leat::vm {
class Call;
}

namespace leat::shell {

class Shell;

/// Reads a file of source in the shell's scope, under the name that it was given by. The error is
/// the reason alone.
std::expected<program::IndexedFile, std::string> read_source(Shell& shell, std::string_view path);

/// The same for a script that the user named, where `-` is the input. Throws a `Failure`.
program::IndexedFile open_script(Shell& shell, std::string_view path);

/// Reads modules in the shell's scope, and is valid for as long as the shell is.
check::ModuleLoader module_loader(Shell& shell);

/// The path of the file that holds the call, or nothing.
const std::string& script_path(const vm::Call& call);

/// `use` of a computed path: checks the file against the call's site, and runs it.
Value use_module(vm::Call& call, std::string_view name);

/// The modules that a session has run. Their records are `share`d.
class Modules {
public:
  /// The module's record. Only the first call runs the block; another thread's waits for it.
  Value run_once(Shell& shell, const std::string& key, const Value& block);

  /// For carrying them to another process.
  std::vector<std::pair<std::string, Value>> finished() const;
  void insert(const std::string& key, Value record);

private:
  struct Module {
    os::Event settled;
    Value record;
  };

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Module>> modules_;
};

} // namespace leat::shell
