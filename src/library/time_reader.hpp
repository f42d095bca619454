// Reads a moment from text, as seconds since 1970. A time without a zone is in UTC.
#pragma once

#include <expected>
#include <string>
#include <string_view>

namespace leat::library {

struct BadTime {
  /// Follows the quoted text, as in "names no day in the calendar".
  std::string problem;
  std::string hint;
};

/// RFC 3339, and the other common spellings that can mean only one moment: those that start with
/// the year or name the month.
std::expected<double, BadTime> read_time(std::string_view text);

/// By a format of `strptime`'s. A fraction may follow the seconds, with or without `.%f`.
std::expected<double, BadTime> read_time_as(std::string_view format, std::string_view text);

} // namespace leat::library
