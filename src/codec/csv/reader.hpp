// CSV by RFC 4180, and as spreadsheets save it. Every cell is text.
#pragma once

#include "codec/csv/totals.hpp"
#include "codec/records.hpp"
#include "codec/source.hpp"
#include "value/record.hpp"

#include <cstddef>
#include <optional>

namespace leat::codec {

struct CsvOptions {
  /// Without one, it comes from a `sep=` line or from the first row.
  std::optional<char> separator;
  /// Lines at the top that are not part of the table.
  std::size_t skip = 0;
  /// Without a header, the columns are named `1`, `2` and so on.
  bool has_header = true;
  /// Names for the columns of an input that has no header.
  std::optional<Keys> columns;
  Totals totals = Totals::refuse;
  /// The only columns that will be read. A row that has them all may be given without the others.
  std::optional<Keys> wanted;
};

/// Gives out a map for each row, as soon as it has come.
void read_csv(Source& source, const Origin& origin, const CsvOptions& options,
              const RecordSink& sink);

} // namespace leat::codec
