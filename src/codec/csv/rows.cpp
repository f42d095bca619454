#include "codec/csv/rows.hpp"

#include "base/text.hpp"
#include "codec/csv/opening.hpp"
#include "value/heap.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::codec {

namespace {

bool is_blank_text(std::string_view text) {
  return std::ranges::find_if(text, [](char each) { return each != ' ' && each != '\t'; }) ==
         text.end();
}

bool is_blank_cell(const Value& cell) {
  return is_blank_text(cell.as_text());
}

/// A number, a date or a time.
bool is_figure(const Value& cell) {
  return has_digit(cell.as_text()) &&
         cell.as_text().find_first_not_of("0123456789+-.,:/% ") == std::string_view::npos;
}

bool could_be_name(const Value& cell) {
  return !is_blank_cell(cell) && !has_digit(cell.as_text());
}

/// How many cells there are, less the blank ones at the end.
std::size_t filled_length(std::span<const Value> cells) {
  while (!cells.empty() && is_blank_cell(cells.back())) {
    cells = cells.first(cells.size() - 1);
  }
  return cells.size();
}

Keys numbered_columns(std::size_t count) {
  Keys numbers;
  for (std::size_t column = 1; column <= count; ++column) {
    numbers.add(Value::string(std::to_string(column)));
  }
  return numbers.interned();
}

} // namespace

std::string describe_separator(char separator) {
  return separator == '\t' ? "a tab" : fmt::format("`{}`", escape_controls({&separator, 1}));
}

std::string decoder_with_options(const Origin& origin) {
  return fmt::format("{}{}", origin.decoder, origin.decoder.ends_with("-with") ? "" : "-with");
}

bool has_digit(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos;
}

CsvRows::CsvRows(const Origin& origin, const CsvOptions& options)
    : origin_(origin), has_header_(options.has_header && !options.columns),
      columns_(options.columns ? options.columns->interned() : Keys()), selection_(options.wanted) {
}

Record CsvRows::take(std::span<const std::string_view> cells, std::size_t line) {
  const std::span<const Value> names = columns_.names();
  const bool is_doubtful = looks_like_totals(cells);
  if (is_near_top() || is_doubtful || cells.size() != names.size() ||
      cells.back() == names.back().as_text() || std::ranges::all_of(cells, is_blank_text))
      [[unlikely]] {
    heap::Vector<Value> values(cells.size());
    std::ranges::transform(cells, values.begin(), Value::string);
    return {.value = take_unusual(values, line), .line = line, .is_doubtful = is_doubtful};
  }
  return {.value = selection_.make_record(columns_, cells), .line = line};
}

Value CsvRows::take_unusual(std::span<Value> cells, std::size_t line) {
  const std::size_t filled = filled_length(cells);
  if (filled == 0) {
    follows_blank_row_ = header_line_ != 0;
    return {};
  }
  if (awaits_header()) {
    header_cells_ = cells.size();
    take_header(cells.first(filled), line);
    return {};
  }
  if (columns_.size() == 0) {
    columns_ = numbered_columns(cells.size());
  }
  if (filled > columns_.size()) {
    throw too_many_cells(filled, line);
  }
  cells = cells.first(std::min(cells.size(), columns_.size()));
  if (repeats_header(cells)) {
    throw origin_.malformed(line, 0,
                            fmt::format("the header on line {} is repeated here", header_line_),
                            "if several files were joined, decode each by itself; "
                            "`from-csv-with [header: false]` takes every row as data");
  }
  check_for_title(cells, line);
  ++rows_taken_;
  return first_columns(cells.size()).make_record(cells);
}

void CsvRows::take_header(std::span<const Value> cells, std::size_t line) {
  header_line_ = line;
  Keys columns;
  for (const Value& cell : cells) {
    const std::size_t position = columns.size();
    if (const std::size_t first = columns.add(cell); first != position) {
      const std::string problem =
          cell.as_text().empty()
              ? "the header gives no name to"
              : fmt::format("the header repeats `{}`, in", excerpt(cell.as_text()));
      throw origin_.malformed(
          line, 0, fmt::format("{} columns {} and {}", problem, first + 1, position + 1),
          fmt::format(
              "rename one, or name them all: `from-csv-with [skip: {}, header: [a, b, c]]`; "
              "if this line is a title, `skip` alone leaves it out",
              line));
    }
  }
  columns_ = columns.interned();
}

/// A title may have as many cells as the table. Then it shows by a blank row under it, a row of
/// names, and straight after those a row with figures.
void CsvRows::check_for_title(std::span<const Value> cells, std::size_t line) {
  const bool is_set_off = std::exchange(follows_blank_row_, false);
  if (rows_taken_ == 0 && is_set_off && cells.size() == columns_.size() &&
      std::ranges::all_of(cells, could_be_name)) {
    second_header_line_ = line;
  }
  if (rows_taken_ != 1 || second_header_line_ == 0 || is_set_off ||
      std::ranges::none_of(cells, is_figure)) {
    return;
  }
  throw origin_.malformed(
      second_header_line_, 0,
      fmt::format("this row looks like the header, so line {} (`{}`) may be a title", header_line_,
                  excerpt(columns_.names().front().as_text(), 40)),
      fmt::format("{}; if it is data, skip as many and name the columns, with `header: [a, b]`",
                  title_hint(second_header_line_ - 1)));
}

/// A later file's header may still have its byte-order mark.
bool CsvRows::repeats_header(std::span<const Value> cells) const {
  const std::span<const Value> names = columns_.names();
  if (!has_header_ || cells.size() < 2 ||
      !std::ranges::equal(cells.subspan(1), names.subspan(1), same_text)) {
    return false;
  }
  return same_text(cells.front(), names.front()) ||
         cells.front().as_text().starts_with(byte_order_mark);
}

const Keys& CsvRows::first_columns(std::size_t count) {
  if (count == columns_.size()) {
    return columns_;
  }
  first_columns_.resize(columns_.size());
  std::optional<Keys>& cached = first_columns_[count];
  if (cached) {
    return *cached;
  }
  Keys keys;
  for (const Value& name : columns_.names().first(count)) {
    keys.add(name);
  }
  return cached.emplace(keys.interned());
}

void CsvRows::check_lone_cell(std::string_view cell, std::size_t line) const {
  const std::size_t at = cell.find_first_of(usual_separators);
  if (header_line_ == 0 || at == std::string_view::npos ||
      cell.find_first_not_of("\t ") == std::string_view::npos) {
    return;
  }
  const bool is_padding = cell.find_first_not_of(",;\t| ") == std::string_view::npos;
  throw origin_.malformed(
      line, 0,
      fmt::format("this row looks separated by {}, but line {} (`{}`) does not, so that may be a "
                  "title rather than the header",
                  describe_separator(cell[at]), header_line_,
                  excerpt(columns_.names().front().as_text(), 40)),
      title_hint(is_padding ? line : line - 1) +
          "; if it is the header, name the separator, as in `[sep: ',']`");
}

Failure CsvRows::too_many_cells(std::size_t count, std::size_t line) const {
  const std::size_t width = columns_.size();
  if (!has_header_) {
    return origin_.malformed(
        line, 0, fmt::format("this row has {} cells, but the columns number {}", count, width),
        "a cell that holds the separator must be quoted; `header` takes a name for each column");
  }
  std::string problem = fmt::format(
      "this row has {} cells, but the header on line {} names only {}", count, header_line_, width);
  std::string hint = "a cell that holds the separator must stand in double quotes";
  if (rows_taken_ == 0 || (is_near_top() && width == 1)) {
    problem += fmt::format(", so line {} (`{}`) may be a title", header_line_,
                           excerpt(columns_.names().front().as_text(), 40));
    hint = fmt::format("{}; otherwise {}", title_hint(line - 1), hint);
  } else {
    hint = hint_near_top(hint, line);
  }
  if (count <= header_cells_ && width > 1) {
    hint += "; `header` takes a name for each column";
  }
  return origin_.malformed(line, 0, problem, hint);
}

std::string CsvRows::title_hint(std::size_t lines_to_skip) const {
  return fmt::format("to skip a title, write `{} [skip: {}]`", decoder_with_options(origin_),
                     lines_to_skip);
}

std::string CsvRows::hint_near_top(std::string_view hint, std::size_t line) const {
  if (!is_near_top() || header_line_ == 0) {
    return std::string(hint);
  }
  return fmt::format("{}; if line {} is the real header, then {}", hint, line,
                     title_hint(line - 1));
}

} // namespace leat::codec
