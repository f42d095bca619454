#include "repl/display/picture.hpp"

#include "base/text.hpp"
#include "repl/editing/graphemes.hpp"

#include <algorithm>
#include <utility>

namespace leat::repl {
namespace {

constexpr std::string_view plain_style = "\x1b[0m";
constexpr std::string_view tab_spaces = "    ";

/// The size of the colour sequence that the text starts with, or 0.
std::size_t style_sequence_size(std::string_view text) {
  if (!text.starts_with("\x1b[")) {
    return 0;
  }
  const std::size_t last = text.find_first_not_of("0123456789;:", 2);
  return last != std::string_view::npos && text[last] == 'm' ? last + 1 : 0;
}

/// Fills rows as a terminal does: a character that does not fit starts the next row.
class RowFiller {
public:
  explicit RowFiller(std::size_t columns) : columns_(columns) { frame_.rows.emplace_back(); }

  void mark_cursor() { cursor_is_next_ = true; }

  void add(std::string_view text, std::string_view style) {
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = next_grapheme(text, start);
      add_grapheme(text.substr(start, end - start), style);
      start = end;
    }
  }

  void end_line() {
    settle_cursor();
    start_row();
  }

  Frame finish() {
    settle_cursor();
    set_style({});
    return std::move(frame_);
  }

private:
  void add_grapheme(std::string_view grapheme, std::string_view style) {
    const std::size_t width = grapheme.size() == 1 ? 1 : display_width(grapheme);
    if (column_ + width > columns_) {
      frame_.rows.back().wraps = true;
      start_row();
    }
    place_cursor();
    set_style(style);
    frame_.rows.back().bytes += grapheme;
    column_ += width;
  }

  /// A cursor after a full row needs a cell of the next one to stand on.
  void settle_cursor() {
    if (cursor_is_next_ && column_ >= columns_) {
      add_grapheme(" ", {});
    }
    place_cursor();
  }

  void place_cursor() {
    if (std::exchange(cursor_is_next_, false)) {
      frame_.cursor_row = frame_.rows.size() - 1;
      frame_.cursor_column = column_;
    }
  }

  void start_row() {
    set_style({});
    frame_.rows.emplace_back();
    column_ = 0;
  }

  void set_style(std::string_view style) {
    if (style != style_) {
      frame_.rows.back().bytes.append(style_.empty() ? "" : plain_style).append(style);
      style_ = style;
    }
  }

  Frame frame_;
  std::size_t columns_;
  std::size_t column_ = 0;
  std::string_view style_;
  bool cursor_is_next_ = false;
};

} // namespace

void Picture::add(std::string_view text, Style style) {
  add_pieces(text, style_sequence(style, colour_));
}

void Picture::add_styled(std::string_view text) {
  std::string style;
  while (!text.empty()) {
    std::size_t size = style_sequence_size(text);
    if (size == 0) {
      size = std::min(text.find('\x1b', 1), text.size());
      add_pieces(text.substr(0, size), style);
    } else if (text.starts_with(plain_style) || text.starts_with("\x1b[m")) {
      style.clear();
    } else if (colour_) {
      style += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
}

void Picture::add_pieces(std::string_view text, const std::string& style) {
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of("\n\t"));
    if (!part.empty()) {
      pieces_.push_back({escape_controls(part), style});
    } else {
      pieces_.push_back({std::string(text.front() == '\t' ? tab_spaces : "\n"), style});
    }
    text.remove_prefix(std::max<std::size_t>(part.size(), 1));
  }
}

std::size_t Picture::line_width() const {
  std::size_t width = 0;
  for (std::size_t index = pieces_.size(); index-- > 0 && pieces_[index].text != "\n";) {
    width += display_width(pieces_[index].text);
  }
  return width;
}

std::string Picture::plain_text() const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.text;
  }
  return text;
}

Frame Picture::lay_out(std::size_t columns) const {
  RowFiller filler(columns);
  for (std::size_t index = 0; index < pieces_.size(); ++index) {
    if (index == cursor_piece_) {
      filler.mark_cursor();
    }
    if (pieces_[index].text == "\n") {
      filler.end_line();
    } else {
      filler.add(pieces_[index].text, pieces_[index].style);
    }
  }
  if (cursor_piece_ == pieces_.size()) {
    filler.mark_cursor();
  }
  return filler.finish();
}

std::string fit_to_width(std::string_view text, std::size_t width) {
  std::string safe = escape_controls(text);
  if (display_width(safe) <= width) {
    return safe;
  }
  std::size_t end = 0;
  for (std::size_t filled = 0; end < safe.size();) {
    const std::size_t next = next_grapheme(safe, end);
    filled += display_width(std::string_view(safe).substr(end, next - end));
    if (filled >= width) {
      break;
    }
    end = next;
  }
  return width == 0 ? "" : safe.substr(0, end) + "…";
}

} // namespace leat::repl
