#include "value/number.hpp"

#include "base/text.hpp"
#include "value/failure.hpp"
#include "value/layout.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

namespace leat {

namespace {

/// A double tells apart all decimals of up to this many digits.
constexpr std::size_t exact_digits = std::numeric_limits<double>::digits10;

Value with_spelling(Tag tag, std::uint64_t word, std::string_view spelling) {
  return {tag, new_text(spelling, spelling.size()), word};
}

std::string_view stored_spelling(const Value& number) {
  auto* spelling = number.object<TextObject>();
  return {spelling->bytes(), spelling->used};
}

bool are_digits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char each) { return each >= '0' && each <= '9'; });
}

/// Digits with no zero in front of them.
bool is_whole_part(std::string_view text) {
  return are_digits(text) && (text.size() == 1 || text.front() != '0');
}

std::string_view without_sign(std::string_view spelling) {
  return spelling.substr(spelling.starts_with('-') ? 1 : 0);
}

/// The decimal places of a spelling that its number and those places are enough to give back.
std::optional<std::size_t> decimal_places(std::string_view spelling) {
  const std::string_view digits = without_sign(spelling);
  const std::size_t point = digits.find('.');
  if (point == std::string_view::npos || digits.size() > exact_digits + 1 ||
      !is_whole_part(digits.substr(0, point)) || !are_digits(digits.substr(point + 1))) {
    return std::nullopt;
  }
  return digits.size() - point - 1;
}

std::string_view symbol_of(Arithmetic operation) {
  constexpr std::array<std::string_view, 6> symbols{"+", "-", "*", "/", "//", "%"};
  return symbols[static_cast<std::size_t>(operation)];
}

[[noreturn]] void fail_calculation(Arithmetic operation, const Value& left, const Value& right,
                                   std::string_view problem, std::string hint) {
  throw Failure(failures::arithmetic,
                fmt::format("{} {} {} {}", excerpt(scalar_text(left)), symbol_of(operation),
                            excerpt(scalar_text(right)), problem),
                std::move(hint));
}

void refuse_wide_integer(const Value& number) {
  if (number.is(ValueKind::wide_integer)) {
    throw Failure(failures::arithmetic,
                  fmt::format("{} does not fit an Int, so nothing can be computed from it exactly",
                              excerpt(scalar_text(number))),
                  "an Int holds 64 bits; `float` gives the nearest Float");
  }
}

/// Absent on overflow. The divisor is not 0.
std::optional<std::int64_t> calculate_integers(Arithmetic operation, std::int64_t left,
                                               std::int64_t right) {
  std::int64_t result = 0;
  bool overflows = false;
  switch (operation) {
  case Arithmetic::add:
    overflows = __builtin_add_overflow(left, right, &result);
    break;
  case Arithmetic::subtract:
    overflows = __builtin_sub_overflow(left, right, &result);
    break;
  case Arithmetic::multiply:
    overflows = __builtin_mul_overflow(left, right, &result);
    break;
  case Arithmetic::divide:
  case Arithmetic::floor_divide:
    if (right == -1) {
      return calculate_integers(Arithmetic::subtract, 0, left);
    }
    return floor_quotient(left, right);
  case Arithmetic::modulo:
    return right == -1 ? 0 : floor_remainder(left, right);
  }
  return overflows ? std::nullopt : std::optional(result);
}

double calculate_floats(Arithmetic operation, double left, double right) {
  switch (operation) {
  case Arithmetic::add:
    return left + right;
  case Arithmetic::subtract:
    return left - right;
  case Arithmetic::multiply:
    return left * right;
  case Arithmetic::divide:
    return left / right;
  case Arithmetic::floor_divide:
    return std::floor(left / right);
  case Arithmetic::modulo:
    break;
  }
  return left - (right * std::floor(left / right));
}

} // namespace

Value spelled_integer(std::int64_t number, std::string_view spelling) {
  if (is_whole_part(without_sign(spelling)) && spelling != "-0") {
    return Value::integer(number);
  }
  return with_spelling(Tag::spelled_integer, static_cast<std::uint64_t>(number), spelling);
}

Value spelled_float(double number, std::string_view spelling) {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  if (const std::optional<std::size_t> places = decimal_places(spelling)) {
    // Only a small number could be written with an exponent.
    const bool is_shortest = spelling.back() != '0' || *places == 1;
    if (is_shortest && (std::abs(number) >= 0.001 || number == 0)) {
      return Value::floating(number);
    }
    return Value::from_words(static_cast<std::uint64_t>(Tag::padded_floating) | (*places << 8U),
                             bits);
  }
  if (std::isfinite(number) && float_text(number) == spelling) {
    return Value::floating(number);
  }
  return with_spelling(Tag::spelled_floating, bits, spelling);
}

Value wide_integer(std::string_view spelling) {
  double nearest = spelling.starts_with('-') ? -HUGE_VAL : HUGE_VAL;
  std::from_chars(spelling.data(), spelling.data() + spelling.size(), nearest);
  return with_spelling(Tag::wide_integer, std::bit_cast<std::uint64_t>(nearest), spelling);
}

std::string number_spelling(const Value& number) {
  return number.is_counted() ? std::string(stored_spelling(number)) : scalar_text(number);
}

std::string_view number_text(const Value& number, NumberDigits& digits) {
  if (number.is_counted() && !stored_spelling(number).contains('_')) {
    return stored_spelling(number);
  }
  char* const first = digits.data();
  char* const last = first + digits.size();
  if (number.is(ValueKind::integer)) {
    return {first, std::to_chars(first, last, number.as_int()).ptr};
  }
  if (number.tag() == Tag::padded_floating) {
    const auto places = static_cast<int>(number.head() >> 8U);
    return {first,
            std::to_chars(first, last, number.as_float(), std::chars_format::fixed, places).ptr};
  }
  return {first, float_text(number.as_float()).copy(first, digits.size())};
}

Value finite_float(double number) {
  if (!std::isfinite(number)) {
    throw Failure(failures::arithmetic, "the result is not a finite number",
                  "a Float holds up to about 1.8e308");
  }
  return Value::floating(number);
}

Value calculate(Arithmetic operation, const Value& left, const Value& right) {
  refuse_wide_integer(left);
  refuse_wide_integer(right);
  if (operation >= Arithmetic::divide && right.as_float() == 0) {
    fail_calculation(operation, left, right, "is a division by zero", "test the divisor first");
  }
  if (operation != Arithmetic::divide && left.is(ValueKind::integer) &&
      right.is(ValueKind::integer)) {
    if (const auto result = calculate_integers(operation, left.as_int(), right.as_int())) {
      return Value::integer(*result);
    }
    fail_calculation(operation, left, right, "overflows an Int",
                     "an Int holds 64 bits; `float` gives a Float, which is larger but not exact");
  }
  const double result = calculate_floats(operation, left.as_float(), right.as_float());
  if (!std::isfinite(result)) {
    fail_calculation(operation, left, right, "is not a finite number",
                     "a Float holds up to about 1.8e308");
  }
  return Value::floating(result);
}

Value negate(const Value& number) {
  if (number.is(ValueKind::floating)) {
    return finite_float(-number.as_float());
  }
  return calculate(Arithmetic::subtract, Value::integer(0), number);
}

} // namespace leat
