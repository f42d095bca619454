#include "codec/table.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "codec/source.hpp"
#include "value/list.hpp"
#include "value/number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t narrowest_cut_column = 8;

struct TableColumn {
  std::vector<std::string> cells;
  std::size_t width = 0;
  bool all_numbers = true;

  void add_text(std::string_view text) {
    cells.push_back(escape_controls(text));
    width = std::max(width, display_width(cells.back()));
  }

  void add(const Value* value) {
    if (value == nullptr || value->is_unit()) {
      cells.emplace_back();
      return;
    }
    all_numbers = all_numbers && is_number(*value);
    add_text(display(*value));
  }
};

struct Grid {
  std::vector<TableColumn> columns;
  bool has_header = false;
};

bool all_of_kind(std::span<const Value> values, ValueKind kind) {
  return std::ranges::all_of(values, [kind](const Value& value) { return value.is(kind); });
}

TableColumn column_of(std::span<const Value> values) {
  TableColumn column;
  for (const Value& value : values) {
    column.add(&value);
  }
  return column;
}

Grid grid_of_records(std::span<const Value> records) {
  Grid grid{.has_header = true};
  const Keys keys = columns_of(records);
  for (const Value& key : keys.names()) {
    TableColumn& column = grid.columns.emplace_back();
    column.add_text(key.as_text());
    for (const Value& record : records) {
      column.add(record.find(key));
    }
  }
  return grid;
}

Grid grid_of_lists(std::span<const Value> lists) {
  Grid grid;
  for (const Value& list : lists) {
    grid.columns.resize(std::max(grid.columns.size(), list.items().size()));
  }
  for (const Value& list : lists) {
    for (std::size_t position = 0; position < grid.columns.size(); ++position) {
      grid.columns[position].add(position < list.items().size() ? &list.items()[position]
                                                                : nullptr);
    }
  }
  return grid;
}

Grid grid_of(const Value& value, std::span<const Value> rows) {
  if (value.is(ValueKind::record)) {
    return {.columns = {column_of(value.keys().first(rows.size())), column_of(rows)}};
  }
  if (all_of_kind(rows, ValueKind::record)) {
    return grid_of_records(rows);
  }
  return all_of_kind(rows, ValueKind::list) ? grid_of_lists(rows)
                                            : Grid{.columns = {column_of(rows)}};
}

std::size_t line_width(std::span<const TableColumn> columns, std::size_t widest) {
  std::size_t total = 0;
  for (const TableColumn& column : columns) {
    total += std::min(column.width, widest) + column_gap;
  }
  return total - column_gap;
}

/// Narrows the widest columns, and gives how many of them all can stay.
std::size_t fit_columns(std::span<TableColumn> columns, std::size_t width) {
  std::size_t kept = std::min(columns.size(), width);
  while (kept > 1 && line_width(columns.first(kept), narrowest_cut_column) > width) {
    --kept;
  }
  std::size_t widest = width;
  while (widest > 1 && line_width(columns.first(kept), widest) > width) {
    --widest;
  }
  for (TableColumn& column : columns) {
    column.width = std::min(column.width, widest);
  }
  return kept;
}

std::string cut_to_width(std::string_view text, std::size_t width) {
  if (width == 0 || display_width(text) <= width) {
    return std::string(text);
  }
  std::size_t end = 0;
  for (std::size_t filled = 0; end < text.size();) {
    std::size_t next = end + 1;
    while (next < text.size() && !starts_character(text[next])) {
      ++next;
    }
    filled += display_width(text.substr(end, next - end));
    if (filled >= width) {
      break;
    }
    end = next;
  }
  return std::string(text.substr(0, end)) + "…";
}

std::string table_line(std::span<const TableColumn> columns, std::size_t row) {
  std::string line;
  std::size_t owed_spaces = 0;
  for (const TableColumn& column : columns) {
    const std::string cell = cut_to_width(column.cells[row], column.width);
    const std::size_t padding = column.width - std::min(column.width, display_width(cell));
    owed_spaces += column.all_numbers ? padding : 0;
    if (!cell.empty()) {
      line.append(std::exchange(owed_spaces, 0), ' ');
      line += cell;
    }
    owed_spaces += (column.all_numbers ? 0 : padding) + column_gap;
  }
  return line;
}

std::string more_of(std::size_t count, std::string_view noun) {
  return fmt::format("… {} more {}{}", count, noun, count == 1 ? "" : "s");
}

std::string left_out_columns(const Grid& grid, std::size_t kept) {
  std::string note = more_of(grid.columns.size() - kept, "column");
  for (std::size_t position = kept; grid.has_header && position < grid.columns.size(); ++position) {
    note += (position == kept ? ": " : ", ") + grid.columns[position].cells.front();
  }
  return note;
}

} // namespace

Keys columns_of(std::span<const Value> records) {
  Keys columns;
  const Value* last_keys = nullptr;
  std::size_t last_size = 0;
  for (std::size_t position = 0; position < records.size(); ++position) {
    prefetch_ahead(records, position);
    const std::span<const Value> keys = records[position].keys();
    if (keys.data() != last_keys || keys.size() > last_size) {
      for (const Value& key : keys) {
        columns.add(key);
      }
      last_keys = keys.data();
      last_size = keys.size();
    }
  }
  return columns;
}

std::string table_text(const Value& value, const TableStyle& style) {
  if (!value.is(ValueKind::list) && !value.is(ValueKind::record)) {
    return cut_to_width(escape_controls(display(value)), style.width) + '\n';
  }
  const std::span<const Value> all = value.is(ValueKind::list) ? value.items() : value.values();
  const std::size_t rows = style.rows == 0 ? all.size() : std::min(all.size(), style.rows);
  Grid grid = grid_of(value, all.first(rows));
  if (grid.columns.empty()) {
    return {};
  }
  const std::size_t kept =
      style.width == 0 ? grid.columns.size() : fit_columns(grid.columns, style.width);

  std::string text;
  for (std::size_t row = 0; row < grid.columns.front().cells.size(); ++row) {
    const std::string line = table_line(std::span(grid.columns).first(kept), row);
    const bool is_bold = row == 0 && grid.has_header && style.bold_header;
    text += is_bold ? fmt::format("\x1b[1m{}\x1b[0m\n", line) : line + '\n';
  }
  if (rows < all.size()) {
    text += more_of(all.size() - rows, "row") + '\n';
  }
  if (kept < grid.columns.size()) {
    text += cut_to_width(left_out_columns(grid, kept), style.width) + '\n';
  }
  return text;
}

} // namespace leat::codec
