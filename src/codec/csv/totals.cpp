#include "codec/csv/totals.hpp"

#include "base/text.hpp"
#include "codec/csv/rows.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

namespace leat::codec {

namespace {

/// People and spreadsheets write the label with a capital; a program's `total` is a key like any.
bool is_totals_label(std::string_view cell) {
  constexpr std::array<std::string_view, 8> labels{"Total", "Totals", "Grand total", "Subtotal",
                                                   "Sum",   "Summe",  "Gesamt",      "Totale"};
  if (cell.front() != 'T' && cell.front() != 'G' && cell.front() != 'S') {
    return false;
  }
  cell = cell.substr(0, cell.find_last_not_of(": ") + 1);
  return std::ranges::any_of(labels, [&](std::string_view label) {
    return label.size() == cell.size() &&
           ::strncasecmp(label.data(), cell.data(), cell.size()) == 0; // NOLINT(*-stringview-*)
  });
}

bool is_amount_or_blank(std::string_view cell) {
  return has_digit(cell) || cell.find_first_not_of(" -") == std::string_view::npos;
}

std::string_view label_of(const Record& row) {
  const auto is_filled = [](const Value& cell) { return !cell.as_text().empty(); };
  return std::ranges::find_if(row.value.values(), is_filled)->as_text();
}

} // namespace

bool looks_like_totals(std::span<const std::string_view> cells) {
  while (!cells.empty() && cells.front().empty()) {
    cells = cells.subspan(1);
  }
  return !cells.empty() && is_totals_label(cells.front()) &&
         std::ranges::any_of(cells, has_digit) &&
         std::ranges::all_of(cells.subspan(1), is_amount_or_blank);
}

void TotalsFilter::take(Record& row) {
  if (waiting_) [[unlikely]] {
    sink_(*waiting_);
    waiting_.reset();
  }
  if (!std::exchange(has_rows_, true) || totals_ == Totals::keep || !row.is_doubtful) {
    sink_(row);
  } else if (totals_ == Totals::refuse) {
    waiting_ = std::move(row);
  }
}

void TotalsFilter::finish() const {
  if (!waiting_) {
    return;
  }
  throw origin_.malformed(
      waiting_->line, 0,
      fmt::format("the last row is labelled `{}`, so it seems to add up the others",
                  excerpt(label_of(*waiting_))),
      fmt::format("to leave it out, write `{} [totals: drop]`; if it is data, `[totals: keep]`",
                  decoder_with_options(origin_)));
}

} // namespace leat::codec
