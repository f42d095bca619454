// The folder, the environment, command handlers and modules.
#include "base/text.hpp"
#include "library/library.hpp"
#include "shell/files.hpp"
#include "shell/handlers.hpp"
#include "shell/pipeline/pipeline.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/sourcing.hpp"
#include "shell/words.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace leat::library {
namespace {

using shell::Shell;

Value change_folder(vm::Call& call) {
  Shell& shell = Shell::of(call);
  std::string path = call[0].is_unit() ? shell::home_path(shell) : scalar_text(call[0]);
  if (path == "-") {
    path = shell.context().variable("OLDPWD").value_or("");
    if (path.empty()) {
      throw Failure(failures::bad_argument, "cd: there is no earlier folder to go back to");
    }
  }
  auto folder = shell::open_folder(shell, path);
  shell::Context& context = shell.change_context();
  context.set_variable("OLDPWD", context.folder->path());
  context.folder = std::move(folder);
  return {};
}

Value export_variable(vm::Call& call) {
  shell::Context& context = Shell::of(call).change_context();
  const std::vector<std::string> words = shell::texts_of(call[0]);
  const auto is_assignment = [](const std::string& word) { return word.contains('='); };
  if (words.size() == 2 && !is_assignment(words[0])) {
    context.set_variable(words[0], words[1]);
    return {};
  }
  if (words.empty() || !std::ranges::all_of(words, is_assignment)) {
    throw Failure(failures::bad_argument, "export: each name needs exactly one value",
                  "write `export NAME value` or `export NAME=value`, with quotes around a value "
                  "that holds spaces");
  }
  for (const std::string_view word : words) {
    context.set_variable(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  }
  return {};
}

Value remove_variable(vm::Call& call) {
  Shell::of(call).change_context().set_variable(call.text(0), std::nullopt);
  return {};
}

Value set_umask(vm::Call& call) {
  const std::string digits = scalar_text(call[0]);
  mode_t mask = 0;
  const char* end = digits.data() + digits.size();
  const auto read = std::from_chars(digits.data(), end, mask, 8);
  if (read.ec != std::errc() || read.ptr != end || mask > ACCESSPERMS) {
    throw Failure(failures::bad_argument,
                  fmt::format("umask: `{}` is not an octal mask", excerpt(digits)),
                  "write one such as `umask 022` or `umask 077`");
  }
  Shell::of(call).change_context().umask = mask;
  return {};
}

Value run_under_handlers(Shell& shell, const Value& settings, const Shell::Body& body) {
  const Value* named = given_field(settings, "handlers");
  const Value* catch_all = given_field(settings, "handler");
  if (named == nullptr && catch_all == nullptr) {
    return body();
  }
  shell::CommandHandlers handlers{.catch_all = catch_all != nullptr ? *catch_all : Value()};
  for (std::size_t at = 0; named != nullptr && at < named->keys().size(); ++at) {
    handlers.named.emplace(named->keys()[at].as_text(), named->values()[at]);
  }
  return shell::with_handlers(shell, std::move(handlers), body);
}

Value run_within(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const Value& settings = call[0];
  std::optional<Shell::Restore<std::shared_ptr<const shell::Folder>>> undo_folder;
  std::optional<Shell::Restore<bool>> undo_choice;
  if (const Value* path = given_field(settings, "dir")) {
    auto folder = shell::open_folder(shell, scalar_text(*path));
    undo_folder.emplace(shell, &shell::Context::folder);
    undo_choice.emplace(shell, &shell::Context::folder_is_chosen);
    shell.change_context().folder = std::move(folder);
    shell.change_context().folder_is_chosen = true;
  }
  Shell::Variables variables;
  const Value* environment = given_field(settings, "env");
  for (std::size_t at = 0; environment != nullptr && at < environment->keys().size(); ++at) {
    variables.emplace_back(environment->keys()[at].as_text(),
                           scalar_text(environment->values()[at]));
  }
  return shell.with_variables(variables, [&] {
    return run_under_handlers(shell, settings, [&] { return call.apply(call[1]); });
  });
}

Value install_alias(vm::Call& call) {
  Shell& shell = Shell::of(call);
  if (shell.session().builtins().find(call.text(0))) {
    throw Failure(
        failures::bad_argument,
        fmt::format("alias: `{}` is a library name, which comes before any alias", call.text(0)),
        fmt::format("bind the name instead: `let {} = {{ … }}`", call.text(0)));
  }
  shell::add_alias(shell, call.text(0), call.take(1));
  return {};
}

Value uninstall_alias(vm::Call& call) {
  if (!shell::remove_alias(Shell::of(call), call.text(0))) {
    throw Failure(failures::bad_argument,
                  fmt::format("unalias: there is no alias `{}`", excerpt(call.text(0))),
                  "a handler that `within` installed ends with its block");
  }
  return {};
}

constexpr auto scope_entries = std::to_array<vm::Builtin>({
    {.signature = {"cd", "optional a:scalar -> Unit"},
     .summary = "Changes the working folder: alone to the home folder, and with `-` back to the "
                "one before.",
     .example = "cd /usr\ncd bin\ncd -\npwd",
     .output = "/usr\n",
     .body = change_folder},
    {.signature = {"cwd", "String"},
     .summary = "Gives the absolute path of the working folder.",
     .example = "cd /usr\necho !{cwd}",
     .output = "/usr\n",
     .body = [](vm::Call& call) { return Value::string(shell::working_path(Shell::of(call))); }},
    {.signature = {"export", "...scalar -> Unit"},
     .summary =
         "Sets environment variables from now on: `NAME value`, or any number of `NAME=value`.",
     .example = "export MODE test\nexport LEVEL=3\nprintenv MODE LEVEL",
     .output = "test\n3\n",
     .body = export_variable},
    {.signature = {"unexport", "String -> Unit"},
     .summary = "Removes an environment variable from now on.",
     .example = "export MODE test\nunexport MODE\necho $[$ENV[MODE] ?? 'gone']",
     .output = "gone\n",
     .body = remove_variable},
    {.signature = {"umask", "a:scalar -> Unit"},
     .summary = "Sets the permissions, in octal, that new files do not get.",
     .example = "umask 077\necho secret > key\nstat -c %a key",
     .output = "600\n",
     .body = set_umask},
    {.signature = {"within",
                   "[dir?: d:scalar, env?: [...e:scalar], handlers?: [...h], "
                   "handler?: {String -> [String] -> F[j,p] Unit}] -> {F[i,o] a} -> F[i,o] a",
                   program::Lowering::within},
     .summary = "Runs the block in another folder, with more variables, or with handlers that "
                "stand in for programs.",
     .example = "within [dir: /usr, env: [MODE: test]] { pwd; printenv MODE }\n"
                "within [handlers: [git: { |args| echo fake ...$args }]] { git status }",
     .output = "/usr\ntest\nfake status\n",
     .body = run_within},
    {.signature = {"alias", "String -> {[String] -> F[i,o] Unit} -> Unit"},
     .summary = "Makes the block stand in for a program, until `unalias`.",
     .example = "alias greet { |args| echo hello ...$args }\ngreet you",
     .output = "hello you\n",
     .body = install_alias},
    {.signature = {"unalias", "String -> Unit"},
     .summary = "Removes an alias.",
     .example = "alias basename { |args| echo fake }\nunalias basename\nbasename /a/b",
     .output = "b\n",
     .body = uninstall_alias},
    {.signature = {"use", "String -> ?a", program::Lowering::use},
     .summary = "Runs a module once, and gives the record of its names; a computed path is a door.",
     .example = "echo 'let double = { |n| $[n * 2] }' > lib.leat\n"
                "let lib = use !{absolute-path lib.leat}\necho !{lib.double 4}",
     .output = "8\n",
     .body = [](vm::Call& call) { return shell::use_module(call, call.text(0)); }},
    {.signature = {"source-env", "String -> Unit"},
     .summary = "Takes on the variables that a POSIX shell script exports, or all those of a file "
                "with no `export` line.",
     .example = "echo 'export MODE=test' > env.sh\nsource-env env.sh\necho $ENV[MODE]",
     .output = "test\n",
     .body =
         [](vm::Call& call) {
           shell::source_environment(Shell::of(call), call.text(0));
           return Value();
         }},
    {.signature = {"exec", "...scalar -> F[bytes,bytes] a"},
     .summary = "Replaces the shell with the program.",
     .example = "exec printf 'last\\n'",
     .output = "last\n",
     .body = [](vm::Call& call) -> Value {
       shell::hand_over(Shell::of(call), shell::texts_of(call[0]));
     }},
});

} // namespace

std::span<const vm::Builtin> scopes_builtins() {
  return scope_entries;
}

} // namespace leat::library
