// Which kinds of value may stand at a place of a site.
#pragma once

#include "program/site.hpp"
#include "value/value.hpp"

#include <cstdint>

namespace leat::codec {

/// A set of `ValueKind`s.
using KindSet = std::uint16_t;

constexpr KindSet kind_bit(ValueKind kind) {
  return static_cast<KindSet>(1U << static_cast<unsigned>(kind));
}

/// The kinds of value that a shape may admit, before looking inside them or at the fixings.
KindSet admissible_kinds(const program::Shape& shape);

} // namespace leat::codec
