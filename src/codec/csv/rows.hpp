// What the rows of a CSV input mean: the header, the records, and the signs of a misread.
#pragma once

#include "codec/csv/reader.hpp"
#include "codec/csv/selection.hpp"
#include "codec/source.hpp"
#include "value/record.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::codec {

/// "a tab", or the character in backquotes.
std::string describe_separator(char separator);

/// The name of the decoder's form that takes options, such as `from-csv-with`.
std::string decoder_with_options(const Origin& origin);

bool has_digit(std::string_view cell);

/// A copy shares nothing that another thread may not use.
class CsvRows {
public:
  CsvRows(const Origin& origin, const CsvOptions& options);

  /// The record for a row, whose value is `()` if it is the header or blank.
  Record take(std::span<const std::string_view> cells, std::size_t line);

  bool awaits_header() const { return has_header_ && header_line_ == 0; }

  /// Whether the next row is near enough to the top to show that the header was really a title.
  bool is_near_top() const { return rows_taken_ < rows_near_top; }

  /// Fails if this row, which was not quoted and is one cell, has another usual separator.
  void check_lone_cell(std::string_view cell, std::size_t line) const;

  /// The hint, and then advice on a title if this line may be the real header.
  std::string hint_near_top(std::string_view hint, std::size_t line) const;

private:
  static constexpr std::size_t rows_near_top = 10;

  Value take_unusual(std::span<Value> cells, std::size_t line);
  void take_header(std::span<const Value> cells, std::size_t line);
  void check_for_title(std::span<const Value> cells, std::size_t line);
  bool repeats_header(std::span<const Value> cells) const;
  const Keys& first_columns(std::size_t count);
  Failure too_many_cells(std::size_t count, std::size_t line) const;
  std::string title_hint(std::size_t lines_to_skip) const;

  Origin origin_;
  bool has_header_;
  /// None until the first row has come.
  Keys columns_;
  CsvSelection selection_;
  /// For short rows, by their length.
  std::vector<std::optional<Keys>> first_columns_;
  std::size_t header_line_ = 0;
  std::size_t header_cells_ = 0;
  std::size_t rows_taken_ = 0;
  bool follows_blank_row_ = false;
  /// The line of a first row that a blank one sets off from the header, if it has only names.
  std::size_t second_header_line_ = 0;
};

} // namespace leat::codec
