#include "repl/editing/actions.hpp"

#include "repl/editing/graphemes.hpp"
#include "repl/editing/modes.hpp"
#include "repl/editing/motions.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace leat::repl {
namespace {

constexpr std::size_t most_kills = 32;

/// A motion past the end of the text goes on into the suggestion, and takes what it passes.
template <Motion motion>
void move_cursor(Editor& editor) {
  EditBuffer& buffer = editor.buffer;
  editor.refresh_suggestion();
  const std::string shown = buffer.text() + std::string(editor.suggested_rest());
  const std::size_t target = motion(shown, buffer.cursor());
  if (target > buffer.text().size()) {
    buffer.insert(std::string_view(shown).substr(buffer.cursor(), target - buffer.cursor()));
  }
  buffer.move_to(target);
}

void forward_or_take_suggestion(Editor& editor) {
  if (editor.buffer.at_end()) {
    editor.refresh_suggestion();
    editor.buffer.insert(editor.suggested_rest());
  } else {
    move_cursor<next_grapheme>(editor);
  }
}

/// Gives the text that lay between the cursor and the motion's end.
std::string cut(EditBuffer& buffer, Motion motion) {
  const auto [begin, end] = std::minmax({buffer.cursor(), motion(buffer.text(), buffer.cursor())});
  std::string removed = buffer.text().substr(begin, end - begin);
  buffer.replace(begin, end, {});
  return removed;
}

template <Motion motion>
void erase_text(Editor& editor) {
  cut(editor.buffer, motion);
}

void erase_or_end_input(Editor& editor) {
  if (editor.buffer.text().empty()) {
    editor.verdict = Verdict::end_of_input;
  }
  cut(editor.buffer, next_grapheme);
}

template <Motion motion>
void kill_text(Editor& editor) {
  const std::size_t from = editor.buffer.cursor();
  const std::string removed = cut(editor.buffer, motion);
  editor.buffer.end_step();
  if (editor.repeating) {
    std::string& joined = editor.kill_ring.front();
    joined.insert(editor.buffer.cursor() < from ? 0 : joined.size(), removed);
  } else if (removed.empty()) {
    editor.streak = Streak::none;
  } else {
    editor.kill_ring.push_front(removed);
    editor.kill_ring.resize(std::min(editor.kill_ring.size(), most_kills));
  }
}

// At a line's edge, killing takes the line end.
std::size_t rest_of_line(std::string_view text, std::size_t from) {
  return std::max(line_end(text, from), std::min(from + 1, text.size()));
}

std::size_t start_of_line(std::string_view text, std::size_t from) {
  return std::min(line_start(text, from), previous_grapheme(text, from));
}

void yank(Editor& editor) {
  editor.buffer.end_step();
  editor.recalled_from = editor.buffer.cursor();
  if (!editor.kill_ring.empty()) {
    editor.buffer.insert(editor.kill_ring.front());
  }
}

void yank_older(Editor& editor) {
  if (!editor.repeating || editor.kill_ring.empty()) {
    editor.streak = Streak::none;
    return;
  }
  std::ranges::rotate(editor.kill_ring, editor.kill_ring.begin() + 1);
  editor.buffer.replace(editor.recalled_from, editor.buffer.cursor(), editor.kill_ring.front());
}

/// The last word of an entry, with any spaces that its quotes or backslashes protect.
std::string_view last_argument(std::string_view entry) {
  entry = entry.substr(0, entry.find_last_not_of(' ') + 1);
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t at = 0; at < entry.size(); ++at) {
    if (entry[at] == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0) {
      quote = entry[at] == quote ? '\0' : quote;
    } else if (entry[at] == '\'' || entry[at] == '"') {
      quote = entry[at];
    } else if (entry[at] == ' ' || entry[at] == '\n') {
      start = at + 1;
    }
  }
  return entry.substr(start);
}

void recall_argument(Editor& editor) {
  if (!editor.walk) {
    editor.walk.emplace(editor.history, "", History::Match::prefix);
    editor.recalled_from = editor.buffer.cursor();
  }
  if (editor.walk->step_back()) {
    editor.buffer.replace(editor.recalled_from, editor.buffer.cursor(),
                          last_argument(editor.walk->current()->entry));
  }
}

/// Exchanges the pieces on either side of the cursor, or the last two of a line.
template <Motion back, Motion forth>
void transpose(Editor& editor) {
  const std::string text = editor.buffer.text();
  const std::size_t cursor = editor.buffer.cursor();
  const std::size_t end = cursor == line_end(text, cursor) ? cursor : forth(text, cursor);
  const std::size_t second = back(text, end);
  const std::size_t first = back(text, second);
  const std::size_t gap = forth(text, first);
  if (first < second && gap <= second) {
    editor.buffer.replace(first, end,
                          text.substr(second, end - second) + text.substr(gap, second - gap) +
                              text.substr(first, gap - first));
  }
}

/// Puts that many of the next word's first letters in capitals, and the rest in lower case.
template <std::size_t capitals>
void change_case(Editor& editor) {
  std::string word = cut(editor.buffer, next_word);
  std::size_t letters = 0;
  for (char& byte : word) {
    const auto code = static_cast<unsigned char>(byte);
    if (std::isalpha(code) != 0) {
      byte = static_cast<char>(letters++ < capitals ? std::toupper(code) : std::tolower(code));
    }
  }
  editor.buffer.insert(word);
}

/// Within a text of several lines the arrows move the cursor, unless they are what recalled it.
bool move_between_lines(Editor& editor, Motion motion) {
  const std::size_t target = motion(editor.buffer.text(), editor.buffer.cursor());
  if (editor.walk || target == editor.buffer.cursor()) {
    return false;
  }
  editor.buffer.move_to(target);
  return true;
}

void go_up(Editor& editor) {
  if (move_between_lines(editor, line_above)) {
    return;
  }
  if (!editor.walk) {
    editor.walk.emplace(editor.history, editor.buffer.text(), History::Match::prefix);
  }
  if (editor.walk->step_back()) {
    editor.buffer.assign(editor.walk->current()->entry);
  } else if (editor.walk->current() == nullptr) {
    editor.walk.reset();
  }
}

void go_down(Editor& editor) {
  if (move_between_lines(editor, line_below) || !editor.walk) {
    return;
  }
  editor.walk->step_forward();
  if (const History::Found* found = editor.walk->current()) {
    editor.buffer.assign(found->entry);
  } else {
    editor.buffer.assign(editor.walk->wanted());
    editor.walk.reset();
  }
}

void insert_line(Editor& editor) {
  const std::string_view before =
      std::string_view(editor.buffer.text()).substr(0, editor.buffer.cursor());
  editor.buffer.insert("\n" + indentation(editor.advisor.depth_after(before).value_or(0)));
}

void accept_or_continue(Editor& editor) {
  if (editor.advisor.is_open(editor.buffer.text())) {
    insert_line(editor);
  } else {
    editor.verdict = Verdict::accept;
  }
}

template <Verdict verdict>
void give_verdict(Editor& editor) {
  editor.verdict = verdict;
}

constexpr auto editor_actions = std::to_array<Action>({
    {"backward-char", "left ctrl-b", move_cursor<previous_grapheme>},
    {"forward-char", "right ctrl-f", forward_or_take_suggestion},
    {"backward-word", "alt-b ctrl-left alt-left", move_cursor<previous_word>},
    {"forward-word", "alt-f ctrl-right alt-right", move_cursor<next_word>},
    {"start-of-line", "home ctrl-a", move_cursor<line_start>},
    {"end-of-line", "end ctrl-e", move_cursor<line_end>},
    {"up", "up ctrl-p", go_up, Streak::browsing},
    {"down", "down ctrl-n", go_down, Streak::browsing},
    {"backward-delete-char", "backspace", erase_text<previous_grapheme>, Streak::erasing},
    {"delete-char", "delete", erase_text<next_grapheme>, Streak::erasing},
    {"delete-or-exit", "ctrl-d", erase_or_end_input, Streak::erasing},
    {"kill-line", "ctrl-k", kill_text<rest_of_line>, Streak::killing},
    {"backward-kill-line", "ctrl-u", kill_text<start_of_line>, Streak::killing},
    {"kill-word", "alt-d ctrl-delete", kill_text<next_word>, Streak::killing},
    {"backward-kill-word", "alt-backspace", kill_text<previous_word>, Streak::killing},
    {"backward-kill-argument", "ctrl-w", kill_text<previous_argument>, Streak::killing},
    {"yank", "ctrl-y", yank, Streak::yanking},
    {"yank-older", "alt-y", yank_older, Streak::yanking},
    {"last-argument", "alt-. alt-_", recall_argument, Streak::recalling_argument},
    {"transpose-chars", "ctrl-t", transpose<previous_grapheme, next_grapheme>},
    {"transpose-words", "alt-t", transpose<previous_word, next_word>},
    {"upper-word", "alt-u", change_case<SIZE_MAX>},
    {"lower-word", "alt-l", change_case<0>},
    {"capitalise-word", "alt-c", change_case<1>},
    {"undo", "ctrl-_ ctrl-z ctrl-x,ctrl-u", [](Editor& editor) { editor.buffer.undo(); }},
    {"redo", "alt-/", [](Editor& editor) { editor.buffer.redo(); }},
    {"complete", "tab shift-tab", start_completion},
    {"search-history", "ctrl-r", start_search},
    {"insert-line", "alt-enter", insert_line},
    {"accept", "enter", accept_or_continue},
    {"cancel", "ctrl-c", give_verdict<Verdict::cancel>},
    {"clear-screen", "ctrl-l", give_verdict<Verdict::clear_screen>},
});

} // namespace

std::span<const Action> all_actions() {
  return editor_actions;
}

const Action* action_for_key(std::string_view key) {
  for (const Action& action : editor_actions) {
    for (std::string_view keys = action.keys; !keys.empty();) {
      const std::string_view first = keys.substr(0, keys.find(' '));
      if (first == key) {
        return &action;
      }
      keys.remove_prefix(std::min(first.size() + 1, keys.size()));
    }
  }
  return nullptr;
}

void perform(Editor& editor, const Action& action) {
  editor.begin_action(action.streak);
  action.body(editor);
}

std::string indentation(std::size_t depth) {
  std::string spaces(2 * depth, ' ');
  return spaces;
}

} // namespace leat::repl
