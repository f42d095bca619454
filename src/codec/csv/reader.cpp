#include "codec/csv/reader.hpp"

#include "base/text.hpp"
#include "codec/csv/delimiters.hpp"
#include "codec/csv/opening.hpp"
#include "codec/csv/rows.hpp"
#include "codec/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

std::string_view without_outer_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Cuts text into cells and rows. LF, CRLF and a lone CR each end a row.
class CsvParser final : public RecordParser {
public:
  CsvParser(const Origin& origin, CsvRows rows) : origin_(origin), rows_(std::move(rows)) {}

  void expect_opening(const CsvOptions& options) {
    opening_.emplace(options.separator, options.skip);
  }

  void feed(std::string_view text, const RecordSink& sink) override {
    if (!opening_) {
      split(text, sink);
    } else if (opening_->feed(text)) {
      leave_opening(*opening_, sink);
    } else if (opening_->rows().size() > longest_text) {
      throw origin_.too_long(opening_->first_line());
    }
  }

  void finish(const RecordSink& sink) override {
    if (opening_) {
      opening_->finish();
      leave_opening(*opening_, sink);
    }
    if (state_ == State::quoted) {
      throw origin_.malformed(quote_line_, 0, "a quote opens here and is never closed",
                              "close it; inside a quoted cell, a double quote is written twice");
    }
    // This ends a last row that has no line end, and is otherwise a row with nothing in it.
    split("\r", sink);
  }

  bool is_between_records() const override {
    return !opening_ && state_ == State::before_cell && cells_.empty() && !follows_cr_;
  }

  std::unique_ptr<RecordParser> fork() const override {
    if (opening_ || rows_.is_near_top()) {
      return nullptr;
    }
    auto parser = std::make_unique<CsvParser>(origin_, rows_);
    parser->separator_ = separator_;
    parser->is_spaced_ = is_spaced_;
    return parser;
  }

  std::size_t line() const override { return line_; }

  void restart(std::size_t line) override {
    line_ = line;
    row_line_ = line;
    state_ = State::before_cell;
    follows_cr_ = false;
    started_.clear();
    forget_cells();
  }

private:
  enum class State : std::uint8_t { before_cell, bare, quoted, after_quote };

  void leave_opening(const CsvOpening& opening, const RecordSink& sink) {
    const std::string separators = opening.separators();
    if (separators.size() > 1) {
      throw origin_.malformed(opening.first_line(), 0,
                              fmt::format("the separator could be {} or {}",
                                          describe_separator(separators[0]),
                                          describe_separator(separators[1])),
                              "name it, as in `from-csv-with [sep: ';']`; if this line is a title, "
                              "`skip` leaves it out");
    }
    separator_ = separators.front();
    is_spaced_ = rows_.awaits_header() && opening.is_spaced(separator_);
    is_separator_guessed_ = !opening.is_stated();
    restart(opening.first_line());
    split(opening.rows(), sink);
    opening_.reset();
  }

  void split(std::string_view text, const RecordSink& sink) {
    if (text.empty()) {
      return;
    }
    if (std::exchange(follows_cr_, false) && text.front() == '\n') {
      text.remove_prefix(1);
    }
    is_known_utf8_ = plain_text_length(text) == text.size();
    is_cell_carried_ = state_ != State::before_cell;
    const char* at = text.data();
    const char* const end = at + text.size();
    while (at != end) {
      if (state_ == State::before_cell && starts_bare_cell(*at)) [[likely]] {
        at = scan_bare(at, end, sink);
      } else {
        at = scan_otherwise(at, end, sink);
      }
    }
    if (started_.size() > longest_text) {
      throw origin_.too_long(row_line_);
    }
    keep_cells();
  }

  /// A string for a cell of this row, which stays in its place until the row ends.
  std::string& next_copy() {
    return copy_count_++ < copies_.size() ? copies_[copy_count_ - 1] : copies_.emplace_back();
  }

  /// Copies the cells of an unfinished row out of a text that is about to go.
  void keep_cells() {
    for (; kept_count_ < cells_.size(); ++kept_count_) {
      cells_[kept_count_] = next_copy().assign(cells_[kept_count_]);
    }
  }

  void forget_cells() {
    cells_.clear();
    kept_count_ = 0;
    copy_count_ = 0;
  }

  bool starts_bare_cell(char byte) const { return byte != '"' && (byte != ' ' || !is_spaced_); }

  /// Takes cells for as long as they are bare.
  const char* scan_bare(const char* at, const char* end, const RecordSink& sink) {
    for (const char* base = at; base != end; base += std::min(end - base, mask_width)) {
      for (std::uint64_t mask = delimiter_mask(base, end, separator_); mask != 0;
           mask &= mask - 1) {
        const char* const stop = base + std::countr_zero(mask);
        // The LF of a CRLF has been passed with its CR.
        if (stop < at) {
          continue;
        }
        add_cell({at, stop}, is_known_utf8_);
        at = pass_delimiter(stop, end, sink);
        if (at == end || !starts_bare_cell(*at)) {
          return at;
        }
      }
    }
    started_.assign(at, end);
    state_ = State::bare;
    return end;
  }

  const char* scan_otherwise(const char* at, const char* end, const RecordSink& sink) {
    if (state_ == State::bare) {
      const char* const stop = find_cell_end(at, end, separator_);
      started_.append(at, stop);
      return stop == end ? end : end_started_cell(stop, end, sink);
    }
    if (state_ == State::quoted) {
      return scan_quoted({at, end});
    }
    if (state_ == State::before_cell && *at == ' ') {
      return at + 1;
    }
    if (state_ == State::before_cell) {
      quote_line_ = line_;
      was_quoted_ = true;
    } else if (*at == '"') {
      started_ += '"';
    } else if (*at == separator_ || *at == '\n' || *at == '\r') {
      return end_started_cell(at, end, sink);
    } else {
      throw text_after_quote({at, find_cell_end(at, end, separator_)});
    }
    state_ = State::quoted;
    return scan_quoted({at + 1, end});
  }

  const char* scan_quoted(std::string_view rest) {
    const std::string_view part = rest.substr(0, rest.find('"'));
    started_ += part;
    line_ += static_cast<std::size_t>(std::ranges::count(part, '\n'));
    if (part.size() == rest.size()) {
      return rest.end();
    }
    state_ = State::after_quote;
    return part.end() + 1;
  }

  const char* end_started_cell(const char* delimiter, const char* end, const RecordSink& sink) {
    std::string& cell = next_copy();
    cell.swap(started_);
    add_cell(cell, is_known_utf8_ && !std::exchange(is_cell_carried_, false));
    started_.clear();
    state_ = State::before_cell;
    return pass_delimiter(delimiter, end, sink);
  }

  [[gnu::always_inline]] void add_cell(std::string_view text, bool is_known_utf8) {
    if (!is_known_utf8) [[unlikely]] {
      check_encoding(text);
    }
    cells_.emplace_back(text.data(), text.size());
  }

  /// Text in another encoding would quietly compare unequal to the script's.
  void check_encoding(std::string_view cell) const {
    if (const std::size_t valid = plain_text_length(cell); valid != cell.size()) {
      const auto later_lines = std::ranges::count(cell.substr(valid), '\n');
      throw origin_.not_utf8(line_ - static_cast<std::size_t>(later_lines), 0, cell[valid]);
    }
  }

  [[gnu::always_inline]] const char* pass_delimiter(const char* delimiter, const char* end,
                                                    const RecordSink& sink) {
    if (*delimiter == separator_) {
      return delimiter + 1;
    }
    end_row(sink);
    follows_cr_ = *delimiter == '\r' && delimiter + 1 == end;
    return delimiter + (std::string_view(delimiter, end).starts_with("\r\n") ? 2 : 1);
  }

  void end_row(const RecordSink& sink) {
    if (rows_.is_near_top() && !was_quoted_) [[unlikely]] {
      examine_bare_row();
    }
    Record record = rows_.take(cells_, row_line_);
    forget_cells();
    was_quoted_ = false;
    row_line_ = ++line_;
    if (!record.value.is_unit()) {
      sink(record);
    }
  }

  void examine_bare_row() {
    if (rows_.awaits_header()) {
      std::ranges::transform(cells_, cells_.begin(), without_outer_spaces);
    } else if (cells_.size() == 1 && is_separator_guessed_) {
      rows_.check_lone_cell(cells_.front(), row_line_);
    }
  }

  Failure text_after_quote(std::string_view text) const {
    std::string problem = fmt::format("`{}` follows the closing quote of cell {}",
                                      excerpt(text, 20), cells_.size() + 1);
    if (quote_line_ != line_) {
      problem += fmt::format(", which opens on line {}", quote_line_);
    }
    return origin_.malformed(
        line_, 0, problem,
        rows_.hint_near_top("every quote must be closed, and one inside a cell written twice",
                            row_line_));
  }

  Origin origin_;
  std::optional<CsvOpening> opening_;
  CsvRows rows_;
  char separator_ = ',';
  /// Spaces before a cell are not part of it.
  bool is_spaced_ = false;
  bool is_separator_guessed_ = false;
  State state_ = State::before_cell;
  /// The last text ended in a CR, so an LF that starts the next belongs to it.
  bool follows_cr_ = false;
  bool is_known_utf8_ = false;
  /// `started_` holds bytes of an earlier text.
  bool is_cell_carried_ = false;
  bool was_quoted_ = false;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  std::size_t quote_line_ = 1;
  /// A cell that is quoted, or began in an earlier text.
  std::string started_;
  /// The row so far. Each cell lies in the text being split, or in `copies_`.
  std::vector<std::string_view> cells_;
  /// So many of the first cells are known to be copies.
  std::size_t kept_count_ = 0;
  std::deque<std::string> copies_;
  std::size_t copy_count_ = 0;
};

} // namespace

void read_csv(Source& source, const Origin& origin, const CsvOptions& options,
              const RecordSink& sink) {
  TextSource text(source, origin);
  CsvParser parser(origin, CsvRows(origin, options));
  parser.expect_opening(options);
  TotalsFilter filter(origin, options.totals, sink);
  read_records(text, parser, [&](Record& row) { filter.take(row); });
  filter.finish();
}

} // namespace leat::codec
