// The columns of a CSV input that are worth building.
#pragma once

#include "value/record.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace leat::codec {

/// A copy shares nothing that another thread may not use.
class CsvSelection {
public:
  explicit CsvSelection(const std::optional<Keys>& wanted)
      : wanted_(wanted ? std::optional(wanted->interned()) : std::nullopt) {}

  /// The record for a row that has a cell for each column. The columns must be the same each time.
  Value make_record(const Keys& columns, std::span<const std::string_view> cells) {
    if (!is_chosen_) [[unlikely]] {
      choose(columns);
    }
    return keys_.make_record_with(
        [&](std::size_t at) { return Value::string(cells[places_[at]]); });
  }

private:
  void choose(const Keys& columns);

  std::optional<Keys> wanted_;
  bool is_chosen_ = false;
  Keys keys_;
  /// Where each of the keys stands among the columns.
  std::vector<std::size_t> places_;
};

} // namespace leat::codec
