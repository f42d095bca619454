// The opening of a CSV input: where its rows start, and what separates their cells.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace leat::codec {

/// The separators that need not be named.
inline constexpr std::string_view usual_separators = ",;\t|";

/// Any ASCII character but a quote, a line end or NUL.
constexpr bool can_separate(char byte) {
  return byte != '\0' && static_cast<unsigned char>(byte) < 0x80 &&
         !std::string_view("\"\r\n").contains(byte);
}

/// Holds text back until it can tell. That takes the first row, and the second too if the first has
/// several of the usual separators.
class CsvOpening {
public:
  CsvOpening(std::optional<char> separator, std::size_t lines_to_skip)
      : stated_(separator), lines_to_skip_(lines_to_skip) {}

  /// Says whether it can tell now. No more may then be fed.
  bool feed(std::string_view text);
  void finish();

  /// The text that was held back, from the first row on.
  std::string_view rows() const { return std::string_view(text_).substr(rows_start_); }

  std::size_t first_line() const { return first_line_; }

  /// By an option or a `sep=` line.
  bool is_stated() const { return stated_.has_value(); }

  /// More than one, if the rows do not tell them apart.
  std::string separators() const;

  /// Whether the first row has a space after each separator, as people type it.
  bool is_spaced(char separator) const;

private:
  /// Of each of the usual separators, outside quotes.
  using Counts = std::array<std::size_t, usual_separators.size()>;

  void scan(char byte);
  bool end_row();

  std::optional<char> stated_;
  std::size_t lines_to_skip_;
  std::string text_;
  std::size_t scanned_ = 0;
  std::size_t line_ = 1;
  std::size_t rows_start_ = 0;
  std::size_t first_line_ = 1;
  bool is_quoted_ = false;
  bool may_open_quote_ = true;
  bool row_has_content_ = false;
  Counts counts_{};
  /// Of those in the first row that a space follows.
  Counts spaced_{};
  std::size_t separator_just_seen_ = std::string_view::npos;
  std::optional<Counts> first_row_;
  std::optional<Counts> second_row_;
};

} // namespace leat::codec
