#include "codec/csv/selection.hpp"

#include <algorithm>

namespace leat::codec {

void CsvSelection::choose(const Keys& columns) {
  const auto is_column = [&](const Value& name) { return columns.find(name).has_value(); };
  // The failure for a missing key lists the keys that there are, so then all of them are wanted.
  keys_ = wanted_ && std::ranges::all_of(wanted_->names(), is_column) ? *wanted_ : columns;
  for (const Value& name : keys_.names()) {
    places_.push_back(columns.find(name).value_or(0));
  }
  is_chosen_ = true;
}

} // namespace leat::codec
