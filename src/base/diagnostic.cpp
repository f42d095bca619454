#include "base/diagnostic.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat {
namespace {

/// A longer source line is cut to this many bytes, starting a little before its first mark.
constexpr std::uint32_t widest_quote = 120;
constexpr std::uint32_t context_before_mark = 40;

/// Part of one source line, and the labels that start in it.
struct Quote {
  const SourceFile* file = nullptr;
  std::uint32_t line = 0;
  Span shown;
  std::vector<const Label*> labels;
};

/// A label's underline, in terminal cells from the start of the quoted text.
struct Mark {
  std::size_t column = 0;
  std::size_t width = 1;
  bool primary = false;
  std::string text;
};

/// Escapes controls, but writes each `separator` as `replacement`.
std::string escape_around(std::string_view text, char separator, std::string_view replacement) {
  std::string result;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    result += escape_controls(text.substr(0, end));
    result += replacement;
    text.remove_prefix(end + 1);
  }
  return result + escape_controls(text);
}

std::string printable_source(const SourceFile& file, Span span) {
  return escape_around(file.text(span), '\t', "    ");
}

/// Moves back to the first byte of a character.
std::uint32_t character_start(const std::string& text, std::uint32_t offset) {
  for (int step = 0; step < 3 && offset > 0 && (text[offset] & 0xC0) == 0x80; ++step) {
    --offset;
  }
  return offset;
}

Span window_around(const SourceFile& file, Span line, std::uint32_t offset) {
  if (line.end - line.begin <= widest_quote) {
    return line;
  }
  Span shown = line;
  if (offset > line.begin + context_before_mark) {
    const std::uint32_t begin = std::min(offset - context_before_mark, line.end - widest_quote);
    shown.begin = std::max(line.begin, character_start(file.text(), begin));
  }
  if (line.end - shown.begin > widest_quote + 3) {
    shown.end = character_start(file.text(), shown.begin + widest_quote);
  }
  return shown;
}

std::vector<Quote> gather_quotes(const std::vector<Label>& labels) {
  std::vector<Quote> quotes;
  for (const Label& label : labels) {
    const SourceFile* file = label.location.file.get();
    if (file == nullptr) {
      continue;
    }
    const std::uint32_t line = label.location.line();
    const Span whole = file->line_span(line);
    const std::uint32_t offset = std::clamp(label.location.span.begin, whole.begin, whole.end);
    const auto shared = std::ranges::find_if(quotes, [&](const Quote& quote) {
      return quote.file == file && offset >= quote.shown.begin && offset <= quote.shown.end;
    });
    if (shared != quotes.end()) {
      shared->labels.push_back(&label);
    } else {
      quotes.push_back({file, line, window_around(*file, whole, offset), {&label}});
    }
  }
  return quotes;
}

class Renderer {
public:
  Renderer(const Diagnostic& diagnostic, bool colour)
      : diagnostic_(diagnostic), colour_(colour), quotes_(gather_quotes(diagnostic.labels)) {
    for (const Quote& quote : quotes_) {
      margin_.resize(std::max(margin_.size(), std::to_string(quote.line).size()), ' ');
    }
  }

  std::string run() {
    write_heading();
    for (const Quote& quote : quotes_) {
      write_places(quote);
      write_quote(quote);
    }
    if (!diagnostic_.hint.empty()) {
      const std::string next_line = "\n" + margin_ + "         ";
      output_ += fmt::format("{} {} {} {}\n", margin_, paint(frame_style, "="), paint("1", "hint:"),
                             escape_around(diagnostic_.hint, '\n', next_line));
    }
    return std::move(output_);
  }

private:
  static constexpr std::string_view frame_style = "1;34";

  std::string paint(std::string_view style, std::string_view text) const {
    return colour_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text)
                                    : std::string(text);
  }

  std::string_view severity_style() const {
    return diagnostic_.severity == Severity::error ? "1;31" : "1;33";
  }

  std::string paint(const Mark& mark, std::string_view text) const {
    return paint(mark.primary ? severity_style() : frame_style, text);
  }

  void write_heading() {
    std::string heading = diagnostic_.severity == Severity::error ? "error" : "warning";
    if (!diagnostic_.code.empty()) {
      heading += "[" + escape_controls(diagnostic_.code) + "]";
    }
    output_ += fmt::format("{}: {}\n", paint(severity_style(), heading),
                           paint("1", escape_around(diagnostic_.message, '\n', "\n")));
  }

  void write_places(const Quote& quote) {
    std::vector<std::uint32_t> columns;
    for (const Label* label : quote.labels) {
      const auto [line, column] = quote.file->position(label->location.span.begin);
      if (std::ranges::find(columns, column) != columns.end()) {
        continue;
      }
      const bool first = columns.empty() && &quote == &quotes_.front();
      columns.push_back(column);
      output_ += fmt::format("{}{} {}:{}:{}\n", margin_, paint(frame_style, first ? "-->" : ":::"),
                             escape_controls(quote.file->name()), line, column);
    }
  }

  void write_row(std::string_view number, std::string_view text) {
    const std::string frame = fmt::format("{}{} |", margin_.substr(number.size()), number);
    output_ += fmt::format("{}{}{}\n", paint(frame_style, frame), text.empty() ? "" : " ", text);
  }

  void write_quote(const Quote& quote) {
    const Span line = quote.file->line_span(quote.line);
    const bool cut_before = quote.shown.begin > line.begin;
    write_row("", "");
    write_row(std::to_string(quote.line), (cut_before ? "…" : "") +
                                              printable_source(*quote.file, quote.shown) +
                                              (quote.shown.end < line.end ? "…" : ""));
    write_marks(place_marks(quote, cut_before ? 1 : 0));
  }

  std::vector<Mark> place_marks(const Quote& quote, std::size_t indent) const {
    const auto column_of = [&](std::uint32_t offset) {
      const Span before{quote.shown.begin, std::clamp(offset, quote.shown.begin, quote.shown.end)};
      return indent + display_width(printable_source(*quote.file, before));
    };
    std::vector<Mark> marks;
    for (const Label* label : quote.labels) {
      const std::size_t begin = column_of(label->location.span.begin);
      const std::size_t end = std::max(begin + 1, column_of(label->location.span.end));
      const Mark mark{begin, end - begin, label == diagnostic_.labels.data(),
                      escape_controls(label->text)};
      marks.insert(std::ranges::upper_bound(marks, begin, {}, &Mark::column), mark);
    }
    return marks;
  }

  /// Where marks overlap the narrower one shows, so that none is hidden.
  std::string underline(const std::vector<Mark>& marks) const {
    std::vector<const Mark*> cells;
    for (const Mark& mark : marks) {
      cells.resize(std::max(cells.size(), mark.column + mark.width));
      for (std::size_t column = mark.column; column < mark.column + mark.width; ++column) {
        if (cells[column] == nullptr || mark.width < cells[column]->width) {
          cells[column] = &mark;
        }
      }
    }
    std::string row;
    for (auto run = cells.begin(); run != cells.end();) {
      const Mark* mark = *run;
      const auto end =
          std::find_if(run, cells.end(), [&](const Mark* cell) { return cell != mark; });
      const auto width = static_cast<std::size_t>(end - run);
      row += mark == nullptr ? std::string(width, ' ')
                             : paint(*mark, std::string(width, mark->primary ? '^' : '-'));
      run = end;
    }
    return row;
  }

  /// A `|` under each mark that starts before `column`, and spaces up to it.
  std::string stems(const std::vector<Mark>& marks, std::size_t column) const {
    std::string row;
    std::size_t filled = 0;
    for (const Mark& mark : marks) {
      if (mark.column >= filled && mark.column < column) {
        row += std::string(mark.column - filled, ' ') + paint(mark, "|");
        filled = mark.column + 1;
      }
    }
    return row + std::string(column - filled, ' ');
  }

  /// The last mark's text follows the underline; the others hang below it, right to left.
  void write_marks(std::vector<Mark> marks) {
    std::string row = underline(marks);
    const Mark last = marks.back();
    const bool ends_the_row = std::ranges::all_of(marks, [&](const Mark& mark) {
      return mark.column + mark.width <= last.column + last.width;
    });
    if (ends_the_row && !last.text.empty()) {
      row += " " + paint(last, last.text);
      marks.pop_back();
    }
    write_row("", row);
    std::erase_if(marks, [](const Mark& mark) { return mark.text.empty(); });
    if (!marks.empty()) {
      write_row("", stems(marks, marks.back().column + 1));
    }
    for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
      write_row("", stems(marks, mark->column) + paint(*mark, mark->text));
    }
  }

  const Diagnostic& diagnostic_;
  bool colour_;
  std::vector<Quote> quotes_;
  /// As wide as the longest line number.
  std::string margin_ = " ";
  std::string output_;
};

} // namespace

std::string render(const Diagnostic& diagnostic, bool colour) {
  return Renderer(diagnostic, colour).run();
}

} // namespace leat
