// Finding a String's characters by their number, without counting a long one afresh each time.
#pragma once

#include "value/value.hpp"

#include <cstddef>

namespace leat {

std::size_t count_characters(const Value& text);

/// Where the character with this index starts, or the end of a text that has no such character.
std::size_t offset_of_character(const Value& text, std::size_t index);

/// Both keep the last few long texts that this thread asked about. This lets them go.
void forget_character_places();

} // namespace leat
