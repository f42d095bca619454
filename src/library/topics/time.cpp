// Times, which are seconds since the start of 1970 in UTC, as a Float.
#include "base/text.hpp"
#include "library/characters.hpp"
#include "library/library.hpp"
#include "library/time_reader.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <string>

namespace leat::library {
namespace {

Value current_time(vm::Call& /*call*/) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return Value::floating(std::chrono::duration<double>(now).count());
}

Value time_or_fail(const vm::Call& call, std::string_view builtin, std::string_view text,
                   const std::expected<double, BadTime>& time) {
  if (!time) {
    return call.fail({failures::bad_argument,
                      fmt::format("{}: \"{}\" {}", builtin, excerpt(text), time.error().problem),
                      time.error().hint});
  }
  return Value::floating(*time);
}

Value parse_time(vm::Call& call) {
  return time_or_fail(call, "parse-time", call.text(0), read_time(call.text(0)));
}

Value parse_time_with(vm::Call& call) {
  return time_or_fail(call, "parse-time-with", call.text(1),
                      read_time_as(call.text(0), call.text(1)));
}

/// A Float holds today's times to about a microsecond, so it is rounded to one.
struct Moment {
  std::time_t seconds = 0;
  std::int64_t microseconds = 0;
};

Moment moment_of(const Value& time) {
  constexpr double start_of_year_zero = -62'167'219'200;
  constexpr double end_of_year_9999 = 253'402'300'800;
  const double seconds = time.as_float();
  if (std::isnan(seconds) || seconds < start_of_year_zero || seconds >= end_of_year_9999) {
    throw Failure(failures::bad_argument,
                  fmt::format("format-time: {} seconds is outside the years 0 to 9999",
                              excerpt(scalar_text(time))),
                  "if it counts milliseconds, divide it by 1000");
  }
  const double whole = std::floor(seconds);
  const std::int64_t microseconds = std::llround((seconds - whole) * 1e6);
  return {static_cast<std::time_t>(whole) + (microseconds / 1'000'000), microseconds % 1'000'000};
}

/// Fills in the fields that `strftime` lacks, or would take from the local zone.
std::string with_own_fields(std::string_view format, const Moment& moment) {
  const auto fraction = [&](std::size_t digits) {
    return fmt::format("{:06}000", moment.microseconds).substr(0, digits);
  };
  std::string filled;
  while (!format.empty()) {
    if (!take_prefix(format, "%")) {
      filled += format.front();
      format.remove_prefix(1);
    } else if (take_prefix(format, "f") || take_prefix(format, "6N")) {
      filled += fraction(6);
    } else if (take_prefix(format, "3N") || take_prefix(format, "3f")) {
      filled += fraction(3);
    } else if (take_prefix(format, "N")) {
      filled += fraction(9);
    } else if (take_prefix(format, "s")) {
      filled += std::to_string(moment.seconds);
    } else if (take_prefix(format, ":z")) {
      filled += "+00:00";
    } else {
      filled += take_prefix(format, "%") ? "%%" : "%";
    }
  }
  return filled;
}

Value format_time(vm::Call& call) {
  const Moment moment = moment_of(call[1]);
  std::tm fields{};
  ::gmtime_r(&moment.seconds, &fields);
  fields.tm_zone = "UTC";
  // `strftime` gives 0 both for no room and for an empty result, so the format gets a last mark.
  const std::string format = with_own_fields(call.text(0), moment) + " .";
  std::string text((16 * format.size()) + 64, ' ');
  const std::size_t size = std::strftime(text.data(), text.size(), format.c_str(), &fields);
  if (size < 2 || format.contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("format-time: cannot use the format `{}`", excerpt(call.text(0))),
                  "it has a zero byte, or a field that is far too wide");
  }
  return Value::string({text.data(), size - 2});
}

constexpr auto time_entries = std::to_array<vm::Builtin>({
    {.signature = {"now", "Float"},
     .summary = "Gives the time, which like every time is seconds since the start of 1970.",
     .example = "let start = now\nsleep 0.01\nlet took = $[!{now} - start]\necho $[took > 0]",
     .output = "true\n",
     .body = current_time},
    {.signature = {"parse-time", "String -> Float"},
     .summary =
         "Reads RFC 3339, or a date that starts with its year or names its month; without an "
         "offset it is in UTC.",
     .example = "echo !{parse-time '1970-01-02T01:00:00.5+01:00'} !{parse-time '2 Jan 1970'}",
     .output = "86400.5 86400.0\n",
     .body = parse_time},
    {.signature = {"parse-time-with", "String -> String -> Float"},
     .summary = "Reads a time by a format of `strptime`'s; without `%z` it is in UTC.",
     .example = "'03/02/2026 4:05 PM' | parse-time-with '%d/%m/%Y %I:%M %p' | format-time '%F %R' "
                "| to-line",
     .output = "2026-02-03 16:05\n",
     .body = parse_time_with},
    {.signature = {"format-time", "String -> a:number -> String"},
     .summary = "Writes a time in UTC by a format of `strftime`'s, with `%3N` for milliseconds and "
                "`%f` for microseconds.",
     .example = "echo !{format-time '%Y-%m-%dT%H:%M:%S.%3NZ' 86400.25}",
     .output = "1970-01-02T00:00:00.250Z\n",
     .body = format_time},
});

} // namespace

std::span<const vm::Builtin> time_builtins() {
  return time_entries;
}

} // namespace leat::library
