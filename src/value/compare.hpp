// Equality, ordering and hashing of data, nested to any depth.
#pragma once

#include "value/value.hpp"

#include <compare>
#include <cstdint>

namespace leat {

/// The order of keys does not count, nor does a number's spelling. An Int and a Float are compared
/// exactly. Values of different kinds differ, and blocks, handles and capabilities equal only
/// themselves.
bool equal(const Value& left, const Value& right);

/// Two numbers, exactly, or two Strings, by their bytes. Any number comes before any String.
std::weak_ordering compare(const Value& left, const Value& right);

/// Equal values have equal hashes.
std::uint64_t hash(const Value& value);

} // namespace leat
