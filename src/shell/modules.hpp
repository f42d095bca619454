// Reads scripts and modules, and loads a module whose path is computed.
#pragma once

#include "check/checker.hpp"
#include "value/value.hpp"

#include <expected>
#include <string>
#include <string_view>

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

} // namespace leat::shell
