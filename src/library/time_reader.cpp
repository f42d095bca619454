#include "library/time_reader.hpp"

#include "base/text.hpp"
#include "library/characters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <optional>

namespace leat::library {
namespace {

/// Each form needs its year in four digits. A weekday may stand before any.
constexpr std::array date_formats{"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d",  "%d %b %Y",
                                  "%d-%b-%Y", "%d/%b/%Y", "%d. %b %Y", "%b %d, %Y",
                                  "%b %d %Y", "%Y %b %d", "%Y-%b-%d",  "%d %b, %Y"};

constexpr std::string_view zone_hint =
    "a zone's name can mean several offsets: put its offset, such as +02:00, in its place";

std::unexpected<BadTime> bad_time(std::string problem, std::string_view hint) {
  return std::unexpected(BadTime{std::move(problem), std::string(hint)});
}

/// Takes the pieces of a time from the front of a text, one after another.
class TimeScanner {
public:
  explicit TimeScanner(std::string_view text) : text_(trimmed(text)), rest_(text_) {}

  TimeScanner(const TimeScanner&) = delete;
  TimeScanner& operator=(const TimeScanner&) = delete;

  std::string_view rest() const { return rest_; }

  bool take(const char* format) {
    std::tm fields = fields_;
    const char* end = ::strptime(rest_.data(), format, &fields);
    if (end == nullptr) {
      return false;
    }
    fields_ = fields;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return true;
  }

  void take_weekday() {
    if (is_at_name() && take("%a")) {
      skip(", ");
    }
  }

  /// `date`, git and C's `ctime` put the time straight after the day, and the year after that.
  bool take_day_without_year() {
    const std::string_view start = rest_;
    if (is_at_name() && take("%b %d") && rest_.starts_with(' ') &&
        rest_.substr(0, 4).contains(':')) {
      return true;
    }
    rest_ = start;
    return false;
  }

  bool take_late_year() {
    skip(" ");
    if (leading_digits(rest_).size() != 4 || !take("%Y")) {
      return false;
    }
    take_zone();
    return true;
  }

  bool take_date() {
    const std::size_t digits = leading_digits(rest_).size();
    if (digits == 8) {
      return take("%Y%m%d");
    }
    const std::string_view start = rest_;
    return std::ranges::any_of(date_formats, [&](const char* format) {
      rest_ = start;
      return (digits == 4) == (format[1] == 'Y') && take(format) && leading_digits(rest_).empty();
    });
  }

  /// Takes what follows a date, all of which may be left out.
  void take_time_of_day() {
    skip("Tt ,:_");
    take_prefix(rest_, "at ");
    if (take("%H:%M:%S") || (leading_digits(rest_).size() == 6 && take("%H%M%S"))) {
      take_fraction();
    } else if (!take("%H:%M")) {
      return;
    }
    take_half_of_day();
    take_zone();
  }

  void take_zone() {
    skip(" ");
    take_universal_zone();
    // Go follows an offset with the zone's name.
    if (take("%z") && rest_.starts_with(' ')) {
      skip(" ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    }
  }

  void take_fraction() {
    if (rest_.size() < 2 || (rest_[0] != '.' && rest_[0] != ',') || !is_digit(rest_[1])) {
      return;
    }
    const std::string_view digits = leading_digits(rest_.substr(1));
    rest_.remove_prefix(digits.size() + 1);
    double scale = 1;
    for (const char digit : digits.substr(0, 15)) {
      fraction_ = (fraction_ * 10) + (digit - '0');
      scale *= 10;
    }
    fraction_ /= scale;
  }

  bool take_universal_zone() {
    return take_prefix(rest_, "UTC") || take_prefix(rest_, "GMT") || take_prefix(rest_, "Z") ||
           take_prefix(rest_, "z");
  }

  /// `strptime` counts an hour on a clock of twelve only within one call.
  bool take_half_of_day() {
    const std::string_view before = rest_;
    rest_ = rest_.substr(space_size(rest_));
    const std::string half = rest_.size() < 2 || !is_ascii_letter(rest_.front())
                                 ? ""
                                 : in_case(rest_.substr(0, 2), LetterCase::lower);
    if (half != "am" && half != "pm") {
      rest_ = before;
      return false;
    }
    start_of_half_day_ = half == "pm" ? 12 : 0;
    rest_.remove_prefix(2);
    return true;
  }

  std::expected<double, BadTime> moment() const {
    const int year = fields_.tm_year + 1900;
    if (year < 1000 && !text_.contains(fmt::format("{:04}", year))) {
      return bad_time("has a year of fewer than four digits",
                      "`%y` in a format for `parse-time-with` reads 00 to 68 as 2000 to 2068");
    }
    const std::chrono::year_month_day date =
        std::chrono::year(year) / (fields_.tm_mon + 1) / fields_.tm_mday;
    if (!date.ok()) {
      return bad_time("is not a day in the calendar", "that month has fewer days");
    }
    const int hour =
        start_of_half_day_ ? *start_of_half_day_ + (fields_.tm_hour % 12) : fields_.tm_hour;
    if ((fields_.tm_hour > 12 && hour < 12) || fields_.tm_sec > 60 ||
        std::abs(fields_.tm_gmtoff) >= 24 * 3600) {
      return bad_time("has an hour, a second or an offset out of range",
                      "a time looks like 2026-01-02T15:04:05+01:00");
    }
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    const std::int64_t minutes = (((days * 24) + hour) * 60) + fields_.tm_min;
    return static_cast<double>((minutes * 60) + fields_.tm_sec - fields_.tm_gmtoff) + fraction_;
  }

private:
  /// `strptime` takes far longer to find that a name is absent than to read a whole RFC 3339 time.
  bool is_at_name() const { return !rest_.empty() && is_ascii_letter(rest_.front()); }

  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  std::string text_;
  /// An end of `text_`, and so followed by a zero.
  std::string_view rest_;
  std::tm fields_{.tm_mday = 1, .tm_year = 70};
  double fraction_ = 0;
  std::optional<int> start_of_half_day_;
};

bool starts_with_zone_name(std::string_view text) {
  text = text.substr(0, text.find(' '));
  return text.size() >= 2 && text.size() <= 5 &&
         std::ranges::all_of(text, [](char byte) { return byte >= 'A' && byte <= 'Z'; });
}

std::unexpected<BadTime> not_a_date(std::string_view text) {
  const std::string_view digits = leading_digits(text);
  const char mark = digits.size() < text.size() ? text[digits.size()] : ' ';
  if (text.empty()) {
    return bad_time("is empty, not a time", "ask `is-empty` first, or give a default with `?`");
  }
  if (digits.size() > 4 && (digits == text || mark == '.')) {
    return bad_time(
        "is a number, not a date",
        digits.size() == 5
            ? "if it is a spreadsheet's count of days, the time is $[(days - 25569) * 86400]"
            : "if it counts seconds since 1970, `float` gives it as a time");
  }
  if (digits.size() == 4) {
    return bad_time("is not a year, a month and a day",
                    "a time looks like 2026-01-02T15:04:05Z; `parse-time-with` takes a format");
  }
  if (!digits.empty() && std::string_view("/.-").contains(mark) &&
      !leading_digits(text.substr(digits.size() + 1)).empty()) {
    return bad_time(
        "does not start with its year, so the order of its day and month is unknown",
        fmt::format("give the order: parse-time-with '%d{0}%m{0}%Y' or '%m{0}%d{0}%Y'", mark));
  }
  return bad_time("is not a date and time",
                  "a time looks like 2026-01-02T15:04:05Z; `parse-time-with` takes a format");
}

/// Takes a piece of a format that `strptime` can read by itself, and gives the letter of the field
/// after it that needs more, or 0.
char take_format_piece(std::string_view& format, std::string& piece) {
  piece.clear();
  while (!format.empty()) {
    if (take_prefix(format, "%S") || take_prefix(format, "%T") || take_prefix(format, "%s")) {
      piece.append(format.data() - 2, 2);
      if (format.size() >= 3 && format[1] == '%' && (format[2] == 'f' || format[2] == 'N')) {
        format.remove_prefix(3);
      }
      return 'S';
    }
    if (take_prefix(format, "%p") || take_prefix(format, "%Z")) {
      return *(format.data() - 1);
    }
    if (take_prefix(format, "%:z")) {
      piece += "%z";
      continue;
    }
    const std::string_view next = format.substr(0, format.starts_with('%') ? 2 : 1);
    piece += next == "%I" ? "%H" : next;
    format.remove_prefix(next.size());
  }
  return 0;
}

} // namespace

std::expected<double, BadTime> read_time(std::string_view text) {
  TimeScanner scanner(text);
  scanner.take_weekday();
  const bool year_is_late = scanner.take_day_without_year();
  if (!year_is_late && !scanner.take_date()) {
    return not_a_date(trimmed(text));
  }
  scanner.take_time_of_day();
  const bool lacks_year = year_is_late && !scanner.take_late_year();
  if (starts_with_zone_name(scanner.rest())) {
    return bad_time("names its zone, and gives no offset", zone_hint);
  }
  if (lacks_year) {
    return bad_time("has no year", "add it at the end, as in parse-time \"$time 2026\"");
  }
  if (!scanner.rest().empty()) {
    return bad_time(fmt::format("is not a time from \"{}\" on", excerpt(scanner.rest(), 20)),
                    "a time looks like 2026-01-02T15:04:05+01:00");
  }
  return scanner.moment();
}

std::expected<double, BadTime> read_time_as(std::string_view format, std::string_view text) {
  TimeScanner scanner(text);
  std::string piece;
  bool fits = true;
  for (std::string_view rest = trimmed(format); fits && !rest.empty();) {
    const char field = take_format_piece(rest, piece);
    fits = scanner.take(piece.c_str());
    if (fits && field == 'S' && !rest.starts_with(".%") && !rest.starts_with(",%")) {
      scanner.take_fraction();
    } else if (fits && field == 'p') {
      fits = scanner.take_half_of_day();
    } else if (fits && field == 'Z' && !scanner.take_universal_zone()) {
      return bad_time("has a zone other than UTC where the format has `%Z`", zone_hint);
    }
  }
  if (!fits) {
    return bad_time(fmt::format("does not fit the format `{}`", excerpt(format)),
                    "%Y is the year, %m the month, %b its name, %d the day, %H:%M:%S the time and "
                    "%z the offset");
  }
  if (!scanner.rest().empty()) {
    return bad_time(fmt::format("goes on with \"{}\" after the format `{}` ends",
                                excerpt(scanner.rest(), 20), excerpt(format)),
                    "add to the format, or cut the text with `slice`");
  }
  return scanner.moment();
}

} // namespace leat::library
