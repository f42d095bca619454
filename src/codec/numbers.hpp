// Numbers as formats spell them.
#pragma once

#include "value/value.hpp"

#include <string_view>

namespace leat::codec {

/// The Float for decimal digits with an optional sign, point and exponent. It keeps its spelling,
/// and is infinite if it is too large.
Value read_float(std::string_view spelling);

/// Whether a number's text is one that JSON allows. One from YAML or TOML may not be.
bool is_json_number(std::string_view spelling);

/// The same number without a remembered spelling, or `()` if it is not finite.
Value plain_number(const Value& number);

/// Takes one of the characters from the front of the text, if one is there.
bool take_one_of(std::string_view& text, std::string_view characters);

/// Takes all of the digits from the front of the text, and says whether there were any.
bool take_digits(std::string_view& text, std::string_view digits = "0123456789");

/// Takes an exponent, if there is one, and says whether that is the end of the text.
bool ends_with_optional_exponent(std::string_view text);

} // namespace leat::codec
