// Data laid out in aligned columns, for people.
#pragma once

#include "value/record.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <span>
#include <string>

namespace leat::codec {

struct TableStyle {
  /// The most terminal cells that a line may fill, or 0 for any number. A cell that is cut ends in
  /// `…`, and a last line names the columns that are left out.
  std::size_t width = 0;
  /// The most rows to show, or 0 for all. A last line counts those left out.
  std::size_t rows = 0;
  bool bold_header = false;
};

/// A list of records has a header and a row for each; a record has a row for each field; any other
/// list has a row for each item. Numbers stand to the right, and control characters are escaped.
/// Every line has its end, and an empty list or record has no line.
std::string table_text(const Value& value, const TableStyle& style = {});

/// Every key of the records, in the order in which they are first seen.
Keys columns_of(std::span<const Value> records);

} // namespace leat::codec
