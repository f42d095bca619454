#include "repl/editing/editor.hpp"

#include "repl/editing/actions.hpp"
#include "repl/editing/modes.hpp"
#include "repl/editing/motions.hpp"

#include <utility>

namespace leat::repl {
namespace {

/// A closing bracket that starts a line goes back to its opener's depth.
void outdent_closer(Editor& editor) {
  const std::string_view text = editor.buffer.text();
  const std::size_t closer = editor.buffer.cursor() - 1;
  const std::size_t start = line_start(text, closer);
  if (start == 0 || text.find_first_not_of(' ', start) != closer) {
    return;
  }
  if (const auto depth = editor.advisor.depth_after(text.substr(0, closer + 1))) {
    editor.buffer.replace(start, closer + 1, indentation(*depth) + text[closer]);
  }
}

} // namespace

void Editor::press(const os::Key& key) {
  if ((search && press_in_search(*this, key)) || (menu && press_in_menu(*this, key))) {
    return;
  }
  const std::string prefix = std::exchange(prefix_key, {});
  const Action* action = nullptr;
  if (!prefix.empty()) {
    action = action_for_key(prefix == "escape" ? os::with_alt(key.name) : prefix + "," + key.name);
  }
  action = action != nullptr ? action : action_for_key(key.name);

  if (action != nullptr) {
    perform(*this, *action);
  } else if (key.name == "escape" || key.name == "ctrl-x") {
    prefix_key = key.name;
  } else if (key.name == "paste") {
    begin_action(Streak::none);
    buffer.insert(key.text);
  } else if (!key.text.empty()) {
    type(key.text);
  }
}

void Editor::begin_action(Streak kind) {
  repeating = std::exchange(streak, kind) == kind && kind != Streak::none;
  if (!repeating) {
    buffer.end_step();
    walk.reset();
  }
}

void Editor::type(std::string_view text) {
  begin_action(Streak::typing);
  if (text == " ") {
    buffer.end_step();
  }
  buffer.insert(text);
  if (text == "}" || text == "]" || text == ")") {
    outdent_closer(*this);
  }
}

bool Editor::refresh_suggestion() {
  const std::string before = suggestion;
  const std::string& text = buffer.text();
  if (text.empty() || walk || search) {
    suggestion.clear();
  } else if (!suggestion.starts_with(text) || streak != Streak::typing) {
    const auto found = history.find(text, History::Match::prefix);
    suggestion = found ? found->entry : "";
  }
  return suggestion != before;
}

std::string_view Editor::suggested_rest() const {
  const std::string& text = buffer.text();
  if (menu || walk || search || text.empty() || !buffer.at_end() || !suggestion.starts_with(text)) {
    return {};
  }
  return std::string_view(suggestion).substr(text.size());
}

} // namespace leat::repl
