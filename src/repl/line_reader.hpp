// Joins an editor to the terminal: reads keys, draws, and does the slower work between keys.
#pragma once

#include "os/keys.hpp"
#include "repl/display/picture.hpp"
#include "repl/display/screen.hpp"
#include "repl/editing/editor.hpp"
#include "shell/jobs/terminal.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace leat::repl {

struct Abilities {
  /// False for a dumb terminal, on which the kernel does the editing.
  bool escapes = true;
  bool colour = true;
};

WindowSize window_size(const shell::Terminal& terminal);

/// One entry's reading.
class LineReader {
public:
  using KeyTest = std::function<bool(std::string_view key)>;

  /// It is woken whenever `wake` is readable. `typed_ahead` holds bytes that were read too early.
  LineReader(const shell::Terminal& terminal, int wake, Abilities abilities, Editor& editor,
             std::string& typed_ahead);

  /// Starts on a fresh row.
  void show(Picture prompt);

  /// Edits until there is a verdict, it is woken, or a key that passes the test comes. Gives that
  /// key.
  std::optional<std::string> edit(const KeyTest& is_bound);

  // Each of these ends what `show` began.

  /// Leaves the text on the screen, with the terminal ready for a program.
  void finish();
  /// Erases the text, for a key's block to use the terminal.
  void hide();
  /// Moves below the text, for a message.
  void step_aside();

private:
  enum class Ready : std::uint8_t { nothing, input, wake };

  Ready wait(int milliseconds) const;
  Ready draw_and_wait();
  std::optional<os::Key> read_key();
  std::optional<char> read_byte();
  void draw();
  void edit_in_kernel();

  const shell::Terminal& terminal_;
  int wake_;
  Abilities abilities_;
  Editor& editor_;
  std::string& typed_ahead_;
  Picture prompt_{false};
  Screen screen_;
  os::KeyDecoder decoder_;
  /// The text that the editor's problem belongs to.
  std::string checked_text_;
};

} // namespace leat::repl
