// Records as CSV.
#pragma once

#include "codec/output.hpp"
#include "value/value.hpp"

namespace leat::codec {

struct CsvStyle {
  char separator = ',';
  /// Text that a spreadsheet would run as a formula is left as it is, with no `'` before it.
  bool raw = false;
};

/// The header has every key, in the order first seen. A missing or `()` field is an empty cell, and
/// a list or record is its JSON. With no key at all, nothing is written.
void write_csv(Output& out, const Value& records, const CsvStyle& style = {});

} // namespace leat::codec
