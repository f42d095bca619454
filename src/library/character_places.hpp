// Finding a String's characters by their number, without counting a long one afresh each time.
#pragma once

#include "value/value.hpp"

#include <cstddef>

namespace leat::library {

std::size_t count_characters(const Value& text);

/// Where the character with this index starts, or the end of a text that has no such character.
std::size_t offset_of_character(const Value& text, std::size_t index);

} // namespace leat::library
