// Which fields of its argument a block can see, so that a decoder need build no others.
#pragma once

#include "value/record.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <optional>

namespace leat::vm {

/// The keys that a block reads from the record that is its argument at this position. There is no
/// answer if it may do anything else with the record, or use a key that it computes.
std::optional<Keys> fields_read(const Value& block, std::size_t argument);

} // namespace leat::vm
