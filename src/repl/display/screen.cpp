#include "repl/display/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::repl {
namespace {

/// Erases from the cursor's row down. It steps off the first column to do so, because some
/// terminals take an erase from the top left corner as a cue to push the window into scrollback.
constexpr std::string_view erase_below = "\r\x1b[C\x1b[J\r\x1b[K";

std::string move_between_rows(std::size_t from, std::size_t to) {
  if (from == to) {
    return {};
  }
  return from > to ? fmt::format("\x1b[{}A", from - to) : fmt::format("\x1b[{}B", to - from);
}

std::string move_to_column(std::size_t column) {
  return column == 0 ? "\r" : fmt::format("\r\x1b[{}C", column);
}

/// A row's worth of cells wraps only if the cursor was not in the first column, and only then does
/// the mark escape being erased.
std::string fresh_row(std::string_view mark, WindowSize size) {
  return fmt::format("{:{}}\r\x1b[K", mark, size.columns);
}

/// The row that a redrawing must start from: one that exists, and that starts a line.
std::size_t first_stale_row(const std::vector<Row>& shown, const std::vector<Row>& wanted) {
  const auto differing = std::ranges::mismatch(shown, wanted).in1;
  const std::size_t last = std::max<std::size_t>(std::min(shown.size(), wanted.size()), 1) - 1;
  std::size_t row = std::min(static_cast<std::size_t>(differing - shown.begin()), last);
  while (row > 0 && shown[row - 1].wraps) {
    --row;
  }
  return row;
}

} // namespace

std::string Screen::begin(WindowSize size, bool colour) {
  *this = {};
  size_ = size;
  return style_sequence({Role::detail}, colour) + fresh_row("⏎", size) + (colour ? "\x1b[0m" : "");
}

std::string Screen::draw(Picture picture, WindowSize size) {
  const std::string bytes = follow_resize(size);
  picture_ = std::move(picture);
  Frame frame = picture_.lay_out(size.columns);
  clip(frame);
  return bytes + show(std::move(frame));
}

std::string Screen::finish(Picture picture, WindowSize size) {
  std::string bytes = follow_resize(size);
  picture.add("\n");
  picture.mark_cursor();
  bytes += show(picture.lay_out(size.columns));
  *this = {};
  return bytes;
}

std::string Screen::erase(WindowSize size) {
  std::string bytes = follow_resize(size);
  bytes += move_between_rows(shown_.cursor_row, 0).append(erase_below);
  shown_ = {};
  return bytes;
}

std::string Screen::abandon(WindowSize size) {
  const std::size_t last_row = std::max<std::size_t>(shown_.rows.size(), 1) - 1;
  const std::string bytes = move_between_rows(shown_.cursor_row, last_row);
  shown_ = {};
  return bytes + fresh_row("", size);
}

std::string Screen::clear() {
  shown_ = {};
  return "\x1b[H\x1b[2J";
}

/// The terminal has wrapped the old picture anew, so its top is as far above the cursor as a layout
/// at the new width says.
std::string Screen::follow_resize(WindowSize size) {
  if (std::exchange(size_, size) == size || shown_.rows.empty()) {
    return {};
  }
  if (hidden_rows_ > 0) {
    return clear();
  }
  shown_ = {};
  return move_between_rows(picture_.lay_out(size.columns).cursor_row, 0);
}

void Screen::clip(Frame& frame) {
  const std::size_t height = std::min(size_.rows, frame.rows.size());
  const std::size_t least = frame.cursor_row < height ? 0 : frame.cursor_row + 1 - height;
  const std::size_t most = std::min(frame.cursor_row, frame.rows.size() - height);
  hidden_rows_ = std::clamp(hidden_rows_, least, most);
  frame.rows.resize(hidden_rows_ + height);
  frame.rows.erase(frame.rows.begin(), frame.rows.end() - static_cast<std::ptrdiff_t>(height));
  frame.cursor_row -= hidden_rows_;
}

std::string Screen::show(Frame frame) {
  std::string bytes;
  std::size_t cursor_row = shown_.cursor_row;
  if (frame.rows != shown_.rows) {
    const std::size_t first = first_stale_row(shown_.rows, frame.rows);
    bytes = move_between_rows(cursor_row, first).append(erase_below);
    cursor_row = frame.rows.size() - 1;
    for (std::size_t row = first; row <= cursor_row; ++row) {
      bytes += frame.rows[row].bytes;
      bytes += row == cursor_row || frame.rows[row].wraps ? "" : "\r\n";
    }
  } else if (frame.cursor_row == cursor_row && frame.cursor_column == shown_.cursor_column) {
    return {};
  }
  bytes += move_between_rows(cursor_row, frame.cursor_row) + move_to_column(frame.cursor_column);
  shown_ = std::move(frame);
  return bytes;
}

} // namespace leat::repl
