#include "codec/csv/opening.hpp"

#include <algorithm>
#include <utility>

namespace leat::codec {

namespace {

/// A spreadsheet may have quoted the line, or padded it with empty cells.
std::optional<char> separator_stated_by(std::string_view line) {
  line.remove_prefix(line.starts_with('"') ? 1 : 0);
  constexpr std::size_t at = 4;
  if (line.size() <= at || !(line.starts_with("sep=") || line.starts_with("SEP="))) {
    return std::nullopt;
  }
  const bool is_alone = line.find_first_not_of(",;\t|\" ", at + 1) == std::string_view::npos;
  return is_alone && can_separate(line[at]) ? std::optional(line[at]) : std::nullopt;
}

} // namespace

bool CsvOpening::feed(std::string_view text) {
  text_ += text;
  while (scanned_ < text_.size()) {
    const char byte = text_[scanned_];
    const bool completes_crlf = byte == '\n' && scanned_ > 0 && text_[scanned_ - 1] == '\r';
    const bool ends_line = byte == '\r' || (byte == '\n' && !completes_crlf);
    if (ends_line && !is_quoted_ && end_row()) {
      return true;
    }
    if (completes_crlf && rows_start_ == scanned_) {
      ++rows_start_;
    } else if (!ends_line && !completes_crlf && line_ > lines_to_skip_) {
      scan(byte);
    }
    line_ += ends_line ? 1 : 0;
    ++scanned_;
  }
  return false;
}

void CsvOpening::finish() {
  end_row();
  rows_start_ = std::min(rows_start_, text_.size());
}

void CsvOpening::scan(char byte) {
  const std::size_t separator = usual_separators.find(byte);
  const std::size_t before =
      std::exchange(separator_just_seen_, is_quoted_ ? std::string_view::npos : separator);
  if (byte == ' ' && before != std::string_view::npos && !first_row_) {
    ++spaced_[before];
  }
  if (byte == '"' && (is_quoted_ || may_open_quote_)) {
    is_quoted_ = !is_quoted_;
    may_open_quote_ = true;
  } else if (!is_quoted_ && (separator != std::string_view::npos || byte == stated_)) {
    if (separator != std::string_view::npos) {
      ++counts_[separator];
    }
    may_open_quote_ = true;
  } else if (byte != ' ') {
    row_has_content_ = true;
    may_open_quote_ = false;
  }
}

bool CsvOpening::end_row() {
  const Counts counts = std::exchange(counts_, {});
  const bool has_content = std::exchange(row_has_content_, false);
  may_open_quote_ = true;
  separator_just_seen_ = std::string_view::npos;
  if (first_row_) {
    second_row_ = has_content ? std::optional(counts) : std::nullopt;
    return has_content;
  }
  const std::optional<char> separator =
      separator_stated_by(rows().substr(0, scanned_ - rows_start_));
  if (has_content && !separator) {
    first_row_ = counts;
    return is_stated() || std::ranges::count_if(counts, [](std::size_t n) { return n != 0; }) < 2;
  }
  if (!stated_) {
    stated_ = separator;
  }
  spaced_ = {};
  rows_start_ = scanned_ + 1;
  first_line_ = line_ + 1;
  return false;
}

bool CsvOpening::is_spaced(char separator) const {
  const std::size_t each = usual_separators.find(separator);
  return first_row_ && each != std::string_view::npos && spaced_[each] != 0 &&
         spaced_[each] == (*first_row_)[each];
}

std::string CsvOpening::separators() const {
  if (stated_) {
    return {*stated_};
  }
  // The best gives the second row as many cells as the first, and after that, the most cells.
  std::pair<bool, std::size_t> best_score;
  std::string best;
  for (std::size_t each = 0; first_row_ && each < usual_separators.size(); ++each) {
    const std::size_t count = (*first_row_)[each];
    const std::pair score(second_row_ && (*second_row_)[each] == count, count);
    if (count != 0 && score >= best_score) {
      best = (score == best_score ? best : "") + usual_separators[each];
      best_score = score;
    }
  }
  return best.empty() ? "," : best;
}

} // namespace leat::codec
