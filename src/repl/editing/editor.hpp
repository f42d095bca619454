// The line editor as a state that keys change. It does no input or output.
#pragma once

#include "os/keys.hpp"
#include "repl/completion/menu.hpp"
#include "repl/display/picture.hpp"
#include "repl/editing/advisor.hpp"
#include "repl/editing/edit_buffer.hpp"
#include "repl/history/history_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace leat::repl {

/// What a key asks of whoever drives the editor.
enum class Verdict : std::uint8_t { keep_editing, clear_screen, accept, cancel, end_of_input };

/// Kinds of action whose repeats build on one another, and are undone together.
enum class Streak : std::uint8_t {
  none,
  typing,
  erasing,
  killing,
  yanking,
  recalling_argument,
  browsing,
};

struct Search {
  HistoryWalk walk;
  /// What the line held before, which it shows again while nothing matches.
  std::string original;
};

/// One entry's editing. Only the kill ring outlasts it.
struct Editor {
  Advisor& advisor;
  History& history;
  /// Newest first.
  std::deque<std::string>& kill_ring;
  WindowSize window;

  EditBuffer buffer;
  Verdict verdict = Verdict::keep_editing;
  Streak streak = Streak::none;
  /// Whether the action that is running continues the streak of the one before.
  bool repeating = false;
  /// Escape or Ctrl-X, when it was the last key.
  std::string prefix_key;
  /// Where the text that a repeated yank or recall replaces begins.
  std::size_t recalled_from = 0;

  std::optional<HistoryWalk> walk;
  std::optional<Search> search;
  std::optional<Menu> menu;
  /// An earlier entry that starts with the text.
  std::string suggestion;
  std::optional<Problem> problem;

  bool is_editing() const {
    return verdict == Verdict::keep_editing || verdict == Verdict::clear_screen;
  }

  void press(const os::Key& key);

  /// Ends the last streak, unless this continues it.
  void begin_action(Streak kind);

  void type(std::string_view text);

  /// Looks through the history for a suggestion, if the last one no longer fits. Gives whether it
  /// has changed.
  bool refresh_suggestion();

  /// The part of the suggestion that is not typed yet, while it is on offer.
  std::string_view suggested_rest() const;
};

} // namespace leat::repl
