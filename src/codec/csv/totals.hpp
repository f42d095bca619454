// The row of totals that ends many a spreadsheet. Taken as data, it would double every sum.
#pragma once

#include "codec/records.hpp"
#include "codec/source.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace leat::codec {

enum class Totals : std::uint8_t {
  /// Fails if one is the last row. Anywhere else it is taken for data.
  refuse,
  keep,
  /// Leaves out every one, subtotals too.
  drop,
};

/// A parser marks such a row as doubtful, and gives all of its cells.
bool looks_like_totals(std::span<const std::string_view> cells);

/// Passes rows on. One that looks like totals waits until the next shows that it is not the last.
class TotalsFilter {
public:
  TotalsFilter(const Origin& origin, Totals totals, const RecordSink& sink)
      : origin_(origin), totals_(totals), sink_(sink) {}

  void take(Record& row);
  void finish() const;

private:
  const Origin& origin_;
  Totals totals_;
  const RecordSink& sink_;
  bool has_rows_ = false;
  std::optional<Record> waiting_;
};

} // namespace leat::codec
