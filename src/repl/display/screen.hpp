// Brings the terminal from one picture to the next. It never asks where the cursor is: every move
// is relative to where the last drawing left it.
#pragma once

#include "repl/display/picture.hpp"

#include <cstddef>
#include <string>

namespace leat::repl {

/// Each method gives the bytes to send.
class Screen {
public:
  /// Moves to the start of an empty row, marking output that did not end its line.
  std::string begin(WindowSize size, bool colour);

  /// A picture taller than the window shows the rows around its cursor.
  std::string draw(Picture picture, WindowSize size);

  /// Draws all of the picture for the last time, and moves below it.
  std::string finish(Picture picture, WindowSize size);

  /// Removes the picture, and leaves the cursor where it started.
  std::string erase(WindowSize size);

  /// Leaves the picture, and whatever a background job has written over it, and moves below.
  std::string abandon(WindowSize size);

  /// Empties the window.
  std::string clear();

private:
  std::string follow_resize(WindowSize size);
  std::string show(Frame frame);
  void clip(Frame& frame);

  Picture picture_{false};
  Frame shown_;
  WindowSize size_;
  /// How many of the picture's rows lie above those shown.
  std::size_t hidden_rows_ = 0;
};

} // namespace leat::repl
