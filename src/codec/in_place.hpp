// Adding a value to a parser's stack without moving it there.
#pragma once

#include "value/value.hpp"

#include <new>
#include <vector>

namespace leat::codec {

/// Adds what `make` gives. A move would load at once, as one vector, the two words that `make` has
/// just stored apart, and the processor takes longer over that than over parsing the value.
template <typename Make>
[[gnu::always_inline]] inline void push_made(std::vector<Value>& values, Make make) {
  new (&values.emplace_back()) Value(make());
}

} // namespace leat::codec
