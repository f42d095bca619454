// Converting, rounding and adding numbers. A door may mix Ints and Floats under one type.
#include "base/text.hpp"
#include "library/library.hpp"
#include "library/numerals.hpp"
#include "value/compare.hpp"
#include "value/number.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace leat::library {
namespace {

Value fail_to_read(const vm::Call& call, std::string_view builtin, BadNumeral bad) {
  return call.fail({failures::bad_argument,
                    fmt::format("{}: \"{}\" {}", builtin, excerpt(call.text(0)), bad.problem),
                    std::move(bad.hint)});
}

Failure too_large_for_int(std::string_view builtin, const Value& number) {
  return {failures::arithmetic,
          fmt::format("{}: the result for {} does not fit an Int", builtin,
                      excerpt(scalar_text(number))),
          "an Int holds 64 bits; `float` gives a Float, and `fixed 0` whole digits as text"};
}

Value rounded_to_int(std::string_view builtin, const Value& number, double (*rounding)(double)) {
  if (number.is(ValueKind::integer)) {
    return Value::integer(number.as_int());
  }
  const double whole = rounding(number.as_float());
  const bool fits = whole >= -0x1p63 && whole < 0x1p63;
  if (!fits || number.is(ValueKind::wide_integer)) {
    throw too_large_for_int(builtin, number);
  }
  return Value::integer(static_cast<std::int64_t>(whole));
}

Value to_int(vm::Call& call) {
  if (call[0].is(ValueKind::string)) {
    auto number = read_int(call.text(0));
    return number ? Value::integer(*number) : fail_to_read(call, "int", std::move(number).error());
  }
  return rounded_to_int("int", call[0], [](double number) { return std::trunc(number); });
}

Value to_float(vm::Call& call) {
  if (call[0].is(ValueKind::string)) {
    auto number = read_float(call.text(0));
    return number ? Value::floating(*number)
                  : fail_to_read(call, "float", std::move(number).error());
  }
  return finite_float(call[0].as_float());
}

Value round_number(vm::Call& call) {
  return rounded_to_int("round", call[0], [](double number) { return std::round(number); });
}

Value floor_number(vm::Call& call) {
  return rounded_to_int("floor", call[0], [](double number) { return std::floor(number); });
}

Value ceil_number(vm::Call& call) {
  return rounded_to_int("ceil", call[0], [](double number) { return std::ceil(number); });
}

Value absolute_number(vm::Call& call) {
  const Value& number = call[0];
  if (number.is(ValueKind::floating)) {
    return finite_float(std::abs(number.as_float()));
  }
  if (number.is(ValueKind::integer) && number.as_int() != INT64_MIN) {
    return Value::integer(std::abs(number.as_int()));
  }
  throw too_large_for_int("abs", number);
}

Value lesser(vm::Call& call) {
  return call.take(compare(call[1], call[0]) < 0 ? 1 : 0);
}

Value greater(vm::Call& call) {
  return call.take(compare(call[1], call[0]) > 0 ? 1 : 0);
}

/// Neumaier's sum, which carries along what each addition rounds away.
Value sum_of_floats(std::span<const Value> numbers) {
  double total = 0;
  double lost = 0;
  for (const Value& item : numbers) {
    const double number = item.is(ValueKind::wide_integer)
                              ? calculate(Arithmetic::add, Value::floating(0), item).as_float()
                              : item.as_float();
    const double next = total + number;
    lost += std::abs(total) >= std::abs(number) ? (total - next) + number : (number - next) + total;
    total = next;
  }
  return finite_float(total + lost);
}

Value sum_numbers(vm::Call& call) {
  __int128_t total = 0;
  for (const Value& item : call[0].items()) {
    if (!item.is(ValueKind::integer)) {
      return sum_of_floats(call[0].items());
    }
    total += item.as_int();
  }
  if (total != static_cast<std::int64_t>(total)) {
    throw Failure(failures::arithmetic, "sum: the total overflows an Int",
                  "an Int holds 64 bits; `map $float | sum` is larger, but not exact");
  }
  return Value::integer(static_cast<std::int64_t>(total));
}

constexpr auto number_entries = std::to_array<vm::Builtin>({
    {.signature = {"int", "a:comparable -> Int"},
     .summary = "Reads a whole number from text, or drops a Float's fraction.",
     .example = "echo !{int ' 042'} !{int '1,250,000'} !{int -2.7}",
     .output = "42 1250000 -2\n",
     .body = to_int},
    {.signature = {"float", "a:comparable -> Float"},
     .summary = "Gives any number as a Float, or reads one from text, unless that could mean two "
                "numbers, as `1,250` can.",
     .example = "echo !{float 3} !{float '1e-3'} !{float '1,250.50'} !{float '12,5'}",
     .output = "3.0 0.001 1250.5 12.5\n",
     .body = to_float},
    {.signature = {"round", "a:number -> Int"},
     .summary = "Gives the nearest Int; a half goes away from zero.",
     .example = "echo !{round 2.5} !{round -0.4}",
     .output = "3 0\n",
     .body = round_number},
    {.signature = {"floor", "a:number -> Int"},
     .summary = "Rounds down.",
     .example = "echo !{floor 2.7} !{floor -2.1}",
     .output = "2 -3\n",
     .body = floor_number},
    {.signature = {"ceil", "a:number -> Int"},
     .summary = "Rounds up.",
     .example = "echo !{ceil 2.1} !{ceil -2.7}",
     .output = "3 -2\n",
     .body = ceil_number},
    {.signature = {"abs", "a:number -> a"},
     .summary = "Gives a number without its sign.",
     .example = "echo !{abs -3} !{abs 0.5}",
     .output = "3 0.5\n",
     .body = absolute_number},
    {.signature = {"min", "a:comparable -> a -> a"},
     .summary = "Gives the lesser of two values.",
     .example = "250 | min 100 | to-line",
     .output = "100\n",
     .body = lesser},
    {.signature = {"max", "a:comparable -> a -> a"},
     .summary = "Gives the greater of two values.",
     .example = "echo !{max 0 -5}",
     .output = "0\n",
     .body = greater},
    {.signature = {"sum", "[a:number] -> a", program::Lowering::sum},
     .summary = "Adds up a list, without letting the rounding of Floats build up.",
     .example = "echo !{sum [1, 2, 3]} !{sum [0.1, 0.2, 0.3]}",
     .output = "6 0.6\n",
     .body = sum_numbers},
    {.signature = {"not", "Bool -> Bool", program::Lowering::negation},
     .summary = "Gives the other Bool.",
     .example = "if not !{exists notes.txt} { echo 'no notes yet' }",
     .output = "no notes yet\n"},
});

} // namespace

std::span<const vm::Builtin> numbers_builtins() {
  return number_entries;
}

} // namespace leat::library
