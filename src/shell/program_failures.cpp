#include "shell/program_failures.hpp"

#include "base/text.hpp"
#include "os/sandbox/interpreters.hpp"
#include "os/signals.hpp"
#include "shell/program_search.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <set>
#include <utility>

namespace leat::shell {

namespace {

constexpr int status_not_found = 127;
constexpr int status_not_runnable = 126;
constexpr std::size_t longest_quoted_name = 200;

struct Habit {
  /// Each has a space on either side.
  std::string_view names;
  std::string_view advice;
};

constexpr auto habits = std::to_array<Habit>({
    {" source . ", "`source-env FILE` takes on a POSIX script's variables, and "
                   "`let m = use 'lib.leat'` loads a module"},
    {" set shopt ", "leat needs no `set -euo pipefail`: every failure stops the script; for "
                    "`set -x`, run `leat --trace`"},
    {" read mapfile readarray ", "write `let answer = ask 'Name? '` for one line, or pipe into "
                                 "`each-line { |line| … }` or `from-lines`"},
    {" unset ", "`unexport NAME` removes an environment variable; a `let` ends with its block"},
    {" !! !$ ", "at the prompt, Up recalls the last entry, and Alt-. its last word"},
    {" local declare typeset readonly var const ", "write `let name = value`"},
    {" function def fn func ", "write `let name = { |argument| … }`"},
    {" while until ", "write `loop { |state| … } START`, whose block gives `` `next STATE `` or "
                      "`` `done RESULT ``, or `retry TRIES { … }`"},
    {" break continue ", "`loop` ends when its block gives `` `done RESULT ``; `filter`, `first` "
                         "and `take-while` choose a list's elements"},
    {" then fi elif do done esac ", "blocks have braces: `if $ok { … } elsif $other { … } else "
                                    "{ … }`, `for $xs { |x| … }`"},
    {" trap ", "write `guard { … } { cleanup }`"},
    {" pushd popd ", "write `within [dir: PATH] { … }`"},
    {" shift getopts ", "write `let [first, ...rest] = $ARGS`, or `parse-args [flag: default] "
                        "$ARGS`"},
    {" wait ", "write `let job = spawn { … }`, and later `await $job`"},
    {" eval ", "text is never read as source: spread a list, as in `^$program ...$arguments`"},
    {" command builtin ", "`^name` runs a program whatever else has its name, and "
                          "`succeeds { which NAME > /dev/null }` asks whether there is one"},
    {" type hash ", "`which NAME` finds a program, and `help NAME` describes a library name"},
    {" ulimit ", "run the program under a limit: `prlimit --nofile=4096 cmd`"},
    {" print println puts ", "write `echo`"},
    {" : pass ", "`()` does nothing"},
});

struct Advice {
  std::string hint;
  /// Empty unless another name is likely to have been meant.
  std::string replacement;
};

Advice advice_for_missing(const Context& context, const program::BuiltinCatalog& builtins,
                          const std::vector<std::string>& programs, std::string_view name) {
  if (name.contains(' ')) {
    return {
        "a value is never split: keep the words in a list, and write `^$program ...$arguments`"};
  }
  const std::string padded = fmt::format(" {} ", name);
  for (const Habit& habit : habits) {
    if (habit.names.contains(padded)) {
      return {std::string(habit.advice)};
    }
  }
  if (::faccessat(context.folder->descriptor(), std::string(name).c_str(), X_OK, 0) == 0) {
    return {fmt::format("to use the one in this folder, write `./{}`", excerpt(name)),
            fmt::format("./{}", name)};
  }
  std::vector<std::string_view> names;
  names.reserve(builtins.size() + programs.size());
  for (std::size_t position = 0; position < builtins.size(); ++position) {
    names.push_back(builtins.signature(program::BuiltinId(position)).name);
  }
  names.insert(names.end(), programs.begin(), programs.end());
  if (const auto near = nearest_name(name, names); near && *near != name) {
    return {fmt::format("did you mean `{}`?", escape_controls(*near)), std::string(*near)};
  }
  return {"install it, or add its folder to PATH"};
}

/// The program that a script's `#!` line names, if it has one.
std::string interpreter_of(int folder, const std::string& path) {
  const os::Descriptor file(::openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::string line = os::interpreter_line(file.get());
  return line.substr(0, line.find_first_of(" \t"));
}

struct Trouble {
  std::string reason;
  std::string hint;
};

Trouble trouble_with_file(int folder, const std::string& path, int error) {
  struct stat status{};
  const bool exists = ::fstatat(folder, path.c_str(), &status, 0) == 0;
  if (exists && S_ISDIR(status.st_mode)) {
    return {"it is a folder", "`cd` goes to a folder"};
  }
  if (exists && error == ENOENT) {
    const std::string interpreter = interpreter_of(folder, path);
    if (interpreter.empty()) {
      return {"the loader that it needs does not exist", "it was built for another system"};
    }
    return {fmt::format("its interpreter `{}` does not exist", excerpt(interpreter)),
            interpreter.ends_with('\r') ? "save the script with LF line ends, not CRLF"
                                        : "install that, or change the script's `#!` line"};
  }
  if (exists && error == EACCES && (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) == 0) {
    return {"it is not executable",
            fmt::format("make it so: chmod +x {}", excerpt(path, longest_quoted_name))};
  }
  if (error == E2BIG) {
    return {"its arguments and environment are too long",
            "feed large data with `<<`, or run it on a few arguments at a time with `chunks`"};
  }
  return {os::describe_error(error), {}};
}

Trouble trouble_with_launch(int folder, const std::string& path, os::LaunchError error) {
  const std::string words = os::describe_error(error.error);
  switch (error.step) {
  case os::LaunchError::Step::fork:
    return {"the system will not start another process: " + words,
            "run fewer things at once, or raise the limit on processes or memory"};
  case os::LaunchError::Step::folder:
    return {"the working folder cannot be entered: " + words, "`cd` to another one"};
  case os::LaunchError::Step::streams:
    return {"its streams cannot be connected: " + words, {}};
  case os::LaunchError::Step::sandbox:
    return {"the kernel will not confine it: " + words, {}};
  case os::LaunchError::Step::program:
    break;
  }
  return trouble_with_file(folder, path, error.error);
}

Failure failure_of(std::string_view name, int status, Failure failure) {
  failure.command = name;
  failure.status = status;
  return failure;
}

} // namespace

Failure program_not_found(const Context& context, const program::BuiltinCatalog& builtins,
                          std::span<const std::string> words) {
  const std::string& name = words.front();
  const std::string hint =
      words.size() > 1 && (words[1] == "=" || words[1] == ":=")
          ? fmt::format("to bind a name, write `let {} = …`", excerpt(name))
          : advice_for_missing(context, builtins, program_names(context), name).hint;
  return failure_of(
      name, status_not_found,
      {failures::not_found, fmt::format("command not found: `{}`", excerpt(name)), hint});
}

std::vector<Diagnostic> missing_programs(const Context& context,
                                         const program::BuiltinCatalog& builtins,
                                         const check::Result& checked) {
  std::vector<Diagnostic> warnings;
  std::set<std::string_view> seen;
  std::vector<std::string> programs;
  for (const check::ProgramUse& use : checked.programs) {
    if (!seen.insert(use.name).second || find_program(context, use.name)) {
      continue;
    }
    if (warnings.empty()) {
      programs = program_names(context);
    }
    const Advice advice = advice_for_missing(context, builtins, programs, use.name);
    warnings.push_back({.code = std::string(failures::not_found.id),
                        .message = fmt::format("`{}` is not on PATH here", excerpt(use.name)),
                        .labels = {{.location = use.location}},
                        .hint = advice.hint,
                        .severity = Severity::warning});
    if (!advice.replacement.empty()) {
      warnings.back().fixes.push_back({advice.replacement});
    }
  }
  return warnings;
}

Failure launch_failure(const Context& context, std::string_view name, const std::string& path,
                       os::LaunchError error) {
  const int folder = context.folder->descriptor();
  const std::string quoted = excerpt(name, longest_quoted_name);
  if (error.step == os::LaunchError::Step::program &&
      (error.error == ENOENT || error.error == ENOTDIR) &&
      ::faccessat(folder, path.c_str(), F_OK, 0) != 0) {
    return failure_of(name, status_not_found,
                      {failures::not_found, fmt::format("command not found: `{}`", quoted),
                       std::string(context.folder->has_lost(path) ? folder_is_deleted
                                                                  : "no file has this path")});
  }
  const Trouble trouble = trouble_with_launch(folder, path, error);
  const bool is_sandbox = error.step == os::LaunchError::Step::sandbox;
  return failure_of(name, status_not_runnable,
                    {is_sandbox ? failures::denied : failures::not_runnable,
                     fmt::format("cannot run `{}`: {}", quoted, trouble.reason), trouble.hint});
}

void suggest_quotes(Failure& failure, const Location& word) {
  const std::string_view code = failure.diagnostic.code;
  if (!word.file || (code != failures::not_found.id && code != failures::not_runnable.id)) {
    return;
  }
  const std::string_view before = word.file->text({0, word.span.begin});
  if (!before.substr(0, before.find_last_not_of(" \t") + 1).ends_with(" =")) {
    return;
  }
  std::string& hint = failure.diagnostic.hint;
  hint =
      fmt::format("a bare word after `=` is run as a command; for the text, write \"{}\"{}{}",
                  excerpt(word.file->text(word.span)), hint.empty() ? "" : "; otherwise, ", hint);
}

Failure exit_failure(std::string_view name, os::ExitStatus status) {
  const std::string quoted = excerpt(name, longest_quoted_name);
  if (status.signal != 0) {
    return failure_of(
        name, status.status,
        {failures::program_failed, fmt::format("`{}` was killed by {} (status {})", quoted,
                                               os::signal_name(status.signal), status.status)});
  }
  return failure_of(
      name, status.status,
      {failures::program_failed, fmt::format("`{}` exited with status {}", quoted, status.status),
       fmt::format("if that is expected, write `allow-status [{}] {{ … }}`, or `… ? fallback`",
                   status.status)});
}

} // namespace leat::shell
