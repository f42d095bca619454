#include "codec/csv/writer.hpp"

#include "codec/csv/opening.hpp"
#include "codec/encoding.hpp"
#include "codec/json_writer.hpp"
#include "codec/table.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace leat::codec {

namespace {

bool is_formula(std::string_view text) {
  const bool is_signed = text.starts_with('+') || text.starts_with('-') || text.starts_with('@');
  return text.starts_with('=') ||
         (is_signed && text.find_first_of("(|!") != std::string_view::npos);
}

class CsvWriter {
public:
  /// A reader takes its separator and its spacing from the header, and is wary of a row that is
  /// one cell, so those are guarded with more quotes.
  CsvWriter(Output& out, const CsvStyle& style, bool is_guarded)
      : out_(out), style_(style), is_guarded_(is_guarded) {
    for (const char each : {'"', '\n', '\r', style.separator}) {
      needs_quotes_[static_cast<unsigned char>(each)] = true;
    }
    for (const char each : is_guarded ? usual_separators : std::string_view()) {
      needs_quotes_[static_cast<unsigned char>(each)] = true;
    }
  }

  void write_row(std::span<const Value> columns, const Value& record) {
    const std::span<const Value> keys = record.keys();
    write_cells(columns.size(), [&](std::size_t column) {
      const bool is_in_place = column < keys.size() && same_text(keys[column], columns[column]);
      return is_in_place ? &record.values()[column] : record.find(columns[column]);
    });
  }

  template <typename CellAt>
  void write_cells(std::size_t count, CellAt cell_at) {
    for (std::size_t column = 0; column < count; ++column) {
      if (column != 0) {
        out_.put(style_.separator);
      }
      const Value* cell = cell_at(column);
      if (cell != nullptr && !cell->is_unit()) {
        write_cell(*cell, count == 1);
      } else {
        write_text("", count == 1);
      }
    }
    out_.put('\n');
  }

private:
  void write_cell(const Value& cell, bool is_alone) {
    if (cell.is(ValueKind::string)) {
      write_text(cell.as_text(), is_alone);
    } else if (is_number(cell) || cell.is(ValueKind::boolean)) {
      write_text(ScalarText(cell).view(), is_alone);
    } else if (cell.is(ValueKind::bytes)) {
      write_cell(plain_form(cell), is_alone);
    } else {
      write_text(display(cell), is_alone);
    }
  }

  void write_text(std::string_view text, bool is_alone) {
    const auto is_plain = [this](char byte) {
      return !needs_quotes_[static_cast<unsigned char>(byte)];
    };
    const bool is_marked = !style_.raw && is_formula(text);
    const bool may_be_bare =
        text.empty() ? !is_alone : !is_guarded_ || (text.front() != ' ' && text.back() != ' ');
    if (may_be_bare && !is_marked && out_.put_if_plain(text, is_plain)) {
      return;
    }
    const bool is_bare = may_be_bare && std::ranges::all_of(text, is_plain);
    const std::string_view quote_mark = is_bare ? "" : "\"";
    out_.put(quote_mark);
    out_.put(is_marked ? "'" : "");
    for (std::size_t quote = text.find('"'); quote != std::string_view::npos;
         quote = text.find('"')) {
      out_.put(text.substr(0, quote + 1));
      out_.put('"');
      text.remove_prefix(quote + 1);
    }
    out_.put(text);
    out_.put(quote_mark);
  }

  Output& out_;
  CsvStyle style_;
  bool is_guarded_;
  std::array<bool, 256> needs_quotes_{};
};

} // namespace

void write_csv(Output& out, const Value& records, const CsvStyle& style) {
  const Keys keys = columns_of(records.items());
  const std::span<const Value> columns = keys.names();
  if (columns.empty()) {
    return;
  }
  CsvWriter(out, style, true).write_cells(columns.size(), [&](std::size_t column) {
    return &columns[column];
  });
  CsvWriter writer(out, style, columns.size() == 1);
  for_each_part(records,
                [&](std::size_t, const Value& record) { writer.write_row(columns, record); });
}

} // namespace leat::codec
