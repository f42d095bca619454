// Arithmetic on numbers of any type, and numbers that remember how a door's input spelled them.
//
// A spelled number is an Int or a Float like any other, and only its text differs: `write_scalar`
// gives the spelling. Whatever is computed from it is plain.
#pragma once

#include "value/value.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace leat {

/// These two give a plain number if that prints the same, and seldom allocate.
Value spelled_integer(std::int64_t number, std::string_view spelling);
Value spelled_float(double number, std::string_view spelling);

/// Decimal digits, maybe after a `-`, too many for an Int. It is exact when written, compared or
/// spliced, and a failure in arithmetic.
Value wide_integer(std::string_view spelling);

/// Whether the value is a number whose text is not that of its plain self.
inline bool is_spelled(const Value& value) {
  const Tag tag = value.tag();
  return tag == Tag::padded_floating || (tag >= Tag::spelled_integer && tag <= Tag::wide_integer);
}

inline bool is_number(const Value& value) {
  return value.kind() >= ValueKind::integer && value.kind() <= ValueKind::wide_integer;
}

using NumberDigits = std::array<char, 32>;

/// Exactly as a door's input wrote it, if one did.
std::string number_spelling(const Value& number);

/// A number's text, which lies in `digits` or in the number's spelling. One spelled with `_`
/// between its digits is written plainly, since a program would misread `10_000`.
std::string_view number_text(const Value& number, NumberDigits& digits);

/// A Float, or a failure if the number is not finite.
Value finite_float(double number);

/// Division that rounds down. The divisor is neither 0 nor -1.
inline std::int64_t floor_quotient(std::int64_t left, std::int64_t right) {
  return (left / right) - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

inline std::int64_t floor_remainder(std::int64_t left, std::int64_t right) {
  const std::int64_t remainder = left % right;
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, floor_divide, modulo };

/// Two Ints give an Int, except in `divide`, and any other pair a Float. Overflow, division by
/// zero, a result that is not finite and a wide integer are failures.
Value calculate(Arithmetic operation, const Value& left, const Value& right);

Value negate(const Value& number);

} // namespace leat
