// What the editor shows, and how that falls into the rows of a window.
#pragma once

#include "repl/display/style.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

struct WindowSize {
  std::size_t columns = 80;
  std::size_t rows = 24;

  bool operator==(const WindowSize&) const = default;
};

struct Row {
  /// With its escape sequences. It starts and ends in the plain style.
  std::string bytes;
  /// The terminal's own wrapping leads to the next row, so that copying and resizing keep the line.
  bool wraps = false;

  bool operator==(const Row&) const = default;
};

struct Frame {
  std::vector<Row> rows;
  std::size_t cursor_row = 0;
  std::size_t cursor_column = 0;
};

/// Styled lines and a cursor. No control character that is added to it reaches the terminal.
class Picture {
public:
  explicit Picture(bool colour) : colour_(colour) {}

  /// A line feed starts a new line.
  void add(std::string_view text, Style style = {});

  /// Text that may hold its own colours, as a user's prompt does.
  void add_styled(std::string_view text);

  /// Puts the cursor on whatever is added next.
  void mark_cursor() { cursor_piece_ = pieces_.size(); }

  /// How many cells the last line fills so far.
  std::size_t line_width() const;

  /// The text alone.
  std::string plain_text() const;

  Frame lay_out(std::size_t columns) const;

private:
  /// Either a lone line feed or printable text.
  struct Piece {
    std::string text;
    std::string style;
  };

  void add_pieces(std::string_view text, const std::string& style);

  std::vector<Piece> pieces_;
  std::size_t cursor_piece_ = 0;
  bool colour_;
};

/// One line of at most that many cells, with control characters escaped and a cut marked.
std::string fit_to_width(std::string_view text, std::size_t width);

} // namespace leat::repl
