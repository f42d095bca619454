// What to tell the user when a program is missing, will not start, or fails.
#pragma once

#include "check/checker.hpp"
#include "os/process.hpp"
#include "program/builtin_signature.hpp"
#include "shell/scope.hpp"
#include "value/failure.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

/// It suggests a near library name or program, or the leat spelling of another shell's builtin.
Failure program_not_found(const Context& context, const program::BuiltinCatalog& builtins,
                          std::span<const std::string> words);

/// A warning for each name that a checked unit would run as a program, if PATH has none.
std::vector<Diagnostic> missing_programs(const Context& context,
                                         const program::BuiltinCatalog& builtins,
                                         const check::Result& checked);

Failure launch_failure(const Context& context, std::string_view name, const std::string& path,
                       os::LaunchError error);

/// For a command of one word that did not start: after `=`, that word was probably meant as text.
void suggest_quotes(Failure& failure, const Location& word);

Failure exit_failure(std::string_view name, os::ExitStatus status);

} // namespace leat::shell
