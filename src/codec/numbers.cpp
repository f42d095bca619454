#include "codec/numbers.hpp"

#include "value/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace leat::codec {

Value read_float(std::string_view spelling) {
  double number = 0;
  if (std::from_chars(spelling.begin(), spelling.end(), number).ec != std::errc()) {
    // It has a `+`, or is out of range: only `strtod` says on which side.
    number = std::strtod(std::string(spelling).c_str(), nullptr);
  }
  return spelled_float(number, spelling);
}

bool take_one_of(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && characters.contains(text.front());
  text.remove_prefix(found ? 1 : 0);
  return found;
}

bool take_digits(std::string_view& text, std::string_view digits) {
  const std::size_t count = std::min(text.find_first_not_of(digits), text.size());
  text.remove_prefix(count);
  return count != 0;
}

bool ends_with_optional_exponent(std::string_view text) {
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+-");
    return take_digits(text) && text.empty();
  }
  return text.empty();
}

bool is_json_number(std::string_view spelling) {
  take_one_of(spelling, "-");
  if (!take_one_of(spelling, "0") && !take_digits(spelling)) {
    return false;
  }
  if (take_one_of(spelling, ".") && !take_digits(spelling)) {
    return false;
  }
  return ends_with_optional_exponent(spelling);
}

Value plain_number(const Value& number) {
  if (number.is(ValueKind::integer)) {
    return Value::integer(number.as_int());
  }
  return std::isfinite(number.as_float()) ? Value::floating(number.as_float()) : Value();
}

} // namespace leat::codec
