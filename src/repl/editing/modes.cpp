#include "repl/editing/modes.hpp"

#include "repl/editing/actions.hpp"
#include "repl/editing/graphemes.hpp"
#include "repl/editing/motions.hpp"

#include <algorithm>
#include <utility>

namespace leat::repl {
namespace {

void show_match(EditBuffer& buffer, const Search& search) {
  const History::Found* found = search.walk.current();
  buffer.assign(found != nullptr ? found->entry : search.original);
}

void search_for(History& history, Search& search, std::string wanted) {
  search.walk = HistoryWalk(history, std::move(wanted), History::Match::anywhere);
  if (!search.walk.wanted().empty()) {
    search.walk.step_back();
  }
}

/// The ending is stepped over if it is there already.
void take_candidate(EditBuffer& buffer, std::size_t begin, const Candidate& candidate) {
  const std::string_view after = std::string_view(buffer.text()).substr(buffer.cursor());
  const auto present = std::ranges::mismatch(after, candidate.ending).in1 - after.begin();
  buffer.replace(begin, buffer.cursor() + static_cast<std::size_t>(present),
                 candidate.text + candidate.ending);
}

std::ptrdiff_t menu_steps(const Menu& menu, WindowSize window, std::string_view key) {
  if (key == "tab" || key == "down" || key == "ctrl-n") {
    return 1;
  }
  if (key == "shift-tab" || key == "up" || key == "ctrl-p") {
    return -1;
  }
  if (menu.selected() != nullptr && (key == "left" || key == "right")) {
    return menu.column_height(window) * (key == "left" ? -1 : 1);
  }
  return 0;
}

} // namespace

void start_search(Editor& editor) {
  editor.search =
      Search{HistoryWalk(editor.history, "", History::Match::anywhere), editor.buffer.text()};
}

bool press_in_search(Editor& editor, const os::Key& key) {
  if (!editor.search) {
    return false;
  }
  Search& search = *editor.search;
  const std::string wanted = search.walk.wanted();
  if (key.name == "ctrl-r" || key.name == "up") {
    search.walk.step_back();
  } else if (key.name == "ctrl-s" || key.name == "down") {
    if (search.walk.step_forward() && search.walk.current() == nullptr) {
      search.walk.step_back();
    }
  } else if (key.name == "backspace") {
    search_for(editor.history, search, wanted.substr(0, previous_grapheme(wanted, wanted.size())));
  } else if (key.name == "ctrl-u" || key.name == "ctrl-w") {
    search_for(editor.history, search, "");
  } else if (!key.text.empty()) {
    search_for(editor.history, search, wanted + key.text);
  } else {
    const bool has_match = search.walk.current() != nullptr;
    if (key.name == "ctrl-g") {
      editor.buffer.assign(search.original);
    }
    editor.search.reset();
    return key.name == "escape" || key.name == "tab" || (key.name == "enter" && !has_match);
  }
  show_match(editor.buffer, search);
  return true;
}

void start_completion(Editor& editor) {
  EditBuffer& buffer = editor.buffer;
  const std::size_t start = line_start(buffer.text(), buffer.cursor());
  if (start > 0 && buffer.text().find_first_not_of(' ', start) >= buffer.cursor()) {
    buffer.insert(indentation(1));
    return;
  }
  Completions completions = editor.advisor.complete(buffer.text(), buffer.cursor());
  const std::size_t begin = completions.begin;
  if (completions.candidates.size() == 1) {
    take_candidate(buffer, begin, completions.candidates.front());
  } else if (!completions.candidates.empty()) {
    const std::string shared = common_start(completions);
    if (shared.size() > buffer.cursor() - begin) {
      buffer.replace(begin, buffer.cursor(), shared);
    }
    editor.menu.emplace(std::move(completions),
                        buffer.text().substr(begin, buffer.cursor() - begin));
  }
}

bool press_in_menu(Editor& editor, const os::Key& key) {
  if (!editor.menu) {
    return false;
  }
  Menu& menu = *editor.menu;
  EditBuffer& buffer = editor.buffer;
  if (const std::ptrdiff_t steps = menu_steps(menu, editor.window, key.name); steps != 0) {
    menu.move(steps);
    buffer.replace(menu.begin(), buffer.cursor(), menu.selected()->text);
    return true;
  }
  const bool dismissed = key.name == "escape" || key.name == "ctrl-g";
  const bool chosen = menu.selected() != nullptr && (key.name == "enter" || key.name == "space");
  if (dismissed) {
    buffer.replace(menu.begin(), buffer.cursor(), menu.typed());
  } else if (chosen) {
    take_candidate(buffer, menu.begin(), *menu.selected());
  }
  editor.menu.reset();
  const bool space_is_due =
      key.name == "space" && chosen && buffer.text()[buffer.cursor() - 1] != ' ';
  return dismissed || (chosen && !space_is_due);
}

} // namespace leat::repl
