// Says where two values differ, for a person who expected one and got the other.
#pragma once

#include "value/value.hpp"

#include <string>

namespace leat::library {

/// A few short lines: one for each place that differs, by its pointer, and for texts of several
/// lines, the lines that differ. The values must not be equal.
std::string describe_difference(const Value& wanted, const Value& got);

} // namespace leat::library
