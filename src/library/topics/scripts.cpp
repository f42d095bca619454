// A script's flags, and help on the library.
#include "library/library.hpp"
#include "library/reference.hpp"
#include "library/script_flags.hpp"
#include "shell/shell.hpp"
#include "vm/call.hpp"

#include <array>
#include <string>
#include <utility>

namespace leat::library {
namespace {

void show_help(const vm::Call& call, std::string_view text) {
  shell::Output& output = shell::Shell::of(call).output();
  output.write(text);
  output.end_message();
}

Value parse_arguments(vm::Call& call) {
  const Location place = call.location();
  std::string_view script = place.file ? std::string_view(place.file->name()) : "script";
  script.remove_prefix(script.rfind('/') + 1);
  if (auto parsed = read_script_flags(script, call[0], call[1].items())) {
    return std::move(*parsed);
  }
  show_help(call, place.file ? script_help(script, place.file->text(), place.file->text(place.span),
                                           call[0])
                             : script_help(script, "", "", call[0]));
  throw shell::Exit{0};
}

Value library_help(vm::Call& call) {
  show_help(call, help_text(call[0].is_unit() ? "" : call.text(0)));
  return {};
}

constexpr auto script_entries = std::to_array<vm::Builtin>({
    {.signature = {"parse-args", "[...r:scalar] -> [String] -> [flags: [...r], rest: [String]]"},
     .summary = "Reads flags as the types of their defaults, fails with status 2 on a bad one, and "
                "answers `--help` from the script's opening comment and any comment after a "
                "default.",
     .example = "parse-args [port: 8080, dry-run: false] [--port, '81', site, --dry-run] | to-json",
     .output = "{\"flags\":{\"port\":81,\"dry-run\":true},\"rest\":[\"site\"]}\n",
     .body = parse_arguments},
    {.signature = {"help", "optional String -> F[none,bytes] Unit"},
     .summary = "Describes a builtin or a topic, or with no name lists them all.",
     .example = "help reverse | head -n 3",
     .output = "reverse : [a] -> [a]\n\nGives the elements in the opposite order.\n",
     .body = library_help},
});

} // namespace

std::span<const vm::Builtin> scripts_builtins() {
  return script_entries;
}

} // namespace leat::library
