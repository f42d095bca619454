// Widens the type of a value, so that it asks no more of a door than the script's uses do.
#pragma once

#include "types/store.hpp"

namespace leat::types {

/// A type that every value of this one has too: each closed record that it holds or gives may have
/// further fields, none of which is required. The new tails are variables of `level`.
Type widen(Store& store, Type type, Level level);

} // namespace leat::types
