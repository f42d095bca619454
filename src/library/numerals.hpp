// Reads numbers from text, as programs print them and as people and spreadsheets write them.
//
// Space around the number, a sign, digits in groups and a decimal comma are all read. What could
// mean two numbers, such as `1,234`, is refused.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

namespace leat::library {

struct BadNumeral {
  /// Follows the quoted text, as in "is not a number".
  std::string problem;
  std::string hint;
};

/// Also reads `0x1f`, and a fraction that is zero.
std::expected<std::int64_t, BadNumeral> read_int(std::string_view text);

/// The result is finite.
std::expected<double, BadNumeral> read_float(std::string_view text);

} // namespace leat::library
