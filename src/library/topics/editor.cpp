// The prompt's settings, and what a key's block can do to the line.
#include "base/text.hpp"
#include "codec/admission.hpp"
#include "library/library.hpp"
#include "os/keys.hpp"
#include "shell/jobs/editor_cells.hpp"
#include "shell/jobs/interactive.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string>

namespace leat::library {
namespace {

/// The session's settings, locked.
class LockedSettings {
public:
  explicit LockedSettings(const vm::Call& call)
      : settings_(shell::Shell::of(call).session().part<shell::Interactive>()),
        lock_(settings_.mutex) {}

  shell::Interactive* operator->() const { return &settings_; }

  shell::EditedLine& line() const {
    if (!settings_.line) {
      throw Failure(failures::bad_argument, "there is no line to edit outside a key's block",
                    "bind a key first: bind-key ctrl-g { ed-insert hello }");
    }
    return *settings_.line;
  }

private:
  shell::Interactive& settings_;
  std::scoped_lock<std::mutex> lock_;
};

/// A block or a line that is left for the prompt would run outside the grant that left it.
void require_unconfined(const vm::Call& call) {
  const shell::Shell& shell = shell::Shell::of(call);
  const auto& settings = shell.session().part<shell::Interactive>();
  if (settings.jobs != nullptr &&
      shell.context().oversight.grants().size() > settings.grant_count) {
    throw Failure(failures::denied,
                  "code under a grant cannot change the prompt, its keys or its line",
                  "put the `grant` inside the block, around what it should confine");
  }
}

std::string key_named(std::string_view name) {
  std::optional<std::string> key = os::canonical_key_name(name);
  if (!key) {
    throw Failure(failures::bad_argument,
                  fmt::format("`{}` is not a key that a terminal sends", excerpt(name)),
                  "write it like ctrl-t, alt-e, alt-enter, ctrl-left, shift-tab or f5");
  }
  return std::move(*key);
}

std::string line_text(std::string_view text) {
  if (text.contains('\0')) {
    throw Failure(failures::bad_argument, "the line cannot hold a NUL byte",
                  "split such output with from-nul");
  }
  return std::string(text);
}

Value set_prompt(vm::Call& call) {
  require_unconfined(call);
  share(call[0]);
  LockedSettings(call)->prompt = call[0];
  return {};
}

Value last_entry(vm::Call& call) {
  const LockedSettings settings(call);
  return make_record({{"status", Value::integer(settings->last_status)},
                      {"seconds", Value::floating(settings->last_seconds)}});
}

Value bind_key(vm::Call& call) {
  require_unconfined(call);
  share(call[1]);
  LockedSettings(call)->key_bindings.insert_or_assign(key_named(call.text(0)), call[1]);
  return {};
}

Value unbind_key(vm::Call& call) {
  require_unconfined(call);
  LockedSettings(call)->key_bindings.erase(key_named(call.text(0)));
  return {};
}

Value read_edited_line(vm::Call& call) {
  const LockedSettings settings(call);
  const shell::EditedLine& line = settings.line();
  const std::size_t cursor = character_count(std::string_view(line.text).substr(0, line.cursor));
  return make_record({{"text", Value::string(line.text)},
                      {"cursor", Value::integer(static_cast<std::int64_t>(cursor))}});
}

Value set_edited_line(vm::Call& call) {
  require_unconfined(call);
  const LockedSettings settings(call);
  shell::EditedLine& line = settings.line();
  line.text = line_text(call.text(0));
  line.cursor = line.text.size();
  return {};
}

Value insert_in_line(vm::Call& call) {
  require_unconfined(call);
  const LockedSettings settings(call);
  shell::EditedLine& line = settings.line();
  line.text.insert(line.cursor, line_text(call.text(0)));
  line.cursor += call.text(0).size();
  return {};
}

Value move_in_line(vm::Call& call) {
  const LockedSettings settings(call);
  shell::EditedLine& line = settings.line();
  const auto characters = static_cast<std::size_t>(std::max<std::int64_t>(call.integer(0), 0));
  line.cursor = first_characters(line.text, characters).size();
  return {};
}

Value queue_editor_action(vm::Call& call) {
  require_unconfined(call);
  const LockedSettings settings(call);
  shell::EditedLine& line = settings.line();
  const std::string_view name = call.text(0);
  if (std::ranges::count(settings->action_names, name) == 0) {
    const auto near = nearest_name(name, settings->action_names);
    throw Failure(failures::bad_argument,
                  fmt::format("the editor has no action `{}`", excerpt(name)),
                  near ? fmt::format("did you mean `{}`?", *near) : "docs/prompt.md lists them");
  }
  line.actions.emplace_back(name);
  return {};
}

Value history_entries(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  const auto& read_history = shell.session().part<shell::Interactive>().read_history;
  if (!read_history) {
    throw Failure(failures::bad_argument, "only the prompt has a history");
  }
  Value entries = Value::empty_list();
  for (const std::string& entry : read_history(shell)) {
    push_back(entries, Value::string(entry));
  }
  return entries;
}

/// Another key's block, or an earlier version of this one, may have left any value in the cell.
Value admit_cell(const vm::Call& call, const shell::EditorCell& cell) {
  const Value kept = cell.read().value_or(call[1]);
  try {
    return codec::admit({"_ed-state", call.site(), call.unit().index, call.code().id(),
                         shell::Shell::of(call).session().part<codec::Fixings>()},
                        kept);
  } catch (Failure& refusal) {
    if (std::string advice = cell.advice_on_reset(); !advice.empty()) {
      refusal.diagnostic.hint = std::move(advice);
    }
    throw;
  }
}

Value update_editor_state(vm::Call& call) {
  const shell::EditorCell cell(shell::Shell::of(call), std::string(call.text(0)));
  const Value updated = call.apply(call[2], admit_cell(call, cell));
  cell.write(updated);
  return updated;
}

constexpr auto editor_entries = std::to_array<vm::Builtin>({
    {.signature = {"set-prompt", "{F[i,o] kept a:scalar} -> Unit"},
     .summary = "Makes the block's text the prompt. It runs before each entry.",
     .example = "set-prompt { \"!{path-name !{cwd}} λ \" }",
     .output = "",
     .body = set_prompt},
    {.signature = {"last-entry", "[status: Int, seconds: Float]"},
     .summary = "Gives the status of the prompt's last entry, and how long it ran.",
     .example = "echo !{last-entry}[status]",
     .output = "0\n",
     .body = last_entry},
    {.signature = {"bind-key", "String -> {F[i,o] dropped a} -> Unit"},
     .summary = "Runs the block whenever the key is pressed at the prompt.",
     .example = "bind-key alt-d { ed-insert !{date +%F} }",
     .output = "",
     .body = bind_key},
    {.signature = {"unbind-key", "String -> Unit"},
     .summary = "Gives a key its usual meaning again.",
     .example = "unbind-key alt-d",
     .output = "",
     .body = unbind_key},
    {.signature = {"ed-line", "[text: String, cursor: Int]"},
     .summary = "Gives the line being edited, and how many characters stand before the cursor.",
     .example = "bind-key alt-s { ed-set \"sudo !{ed-line}[text]\" }",
     .output = "",
     .body = read_edited_line},
    {.signature = {"ed-set", "String -> Unit"},
     .summary = "Replaces the line being edited, and puts the cursor at its end.",
     .example = "bind-key alt-g { ed-set 'git status' }",
     .output = "",
     .body = set_edited_line},
    {.signature = {"ed-insert", "String -> Unit"},
     .summary = "Inserts text at the cursor.",
     .example = "bind-key alt-j { ed-insert ' | from-json' }",
     .output = "",
     .body = insert_in_line},
    {.signature = {"ed-move", "Int -> Unit"},
     .summary = "Puts the cursor after that many characters of the line.",
     .example = "bind-key alt-e { ed-set 'echo $[]'; ed-move 7 }",
     .output = "",
     .body = move_in_line},
    {.signature = {"ed-do", "String -> Unit"},
     .summary = "Performs one of the editor's own actions, once the key's block has ended.",
     .example = "bind-key f5 { ed-set make; ed-do accept }",
     .output = "",
     .body = queue_editor_action},
    {.signature = {"history", "[String]"},
     .summary = "Gives the entries of every prompt so far, newest first and without repeats.",
     .example = "bind-key alt-r { ed-set !{history}[0] }",
     .output = "",
     .body = history_entries},
    {.signature = {"_ed-state", "String -> ?a:data -> {a -> F[i,o] a} -> F[i,o] a"},
     .summary = "Updates the named cell, which starts as the given value and lasts between key "
                "presses and prompts, and gives its new value. It is a door.",
     .example = "let press = { _ed-state presses 0 { |n| $[n + 1] } }\necho !$press !$press",
     .output = "1 2\n",
     .body = update_editor_state},
});

} // namespace

std::span<const vm::Builtin> editor_builtins() {
  return editor_entries;
}

} // namespace leat::library
