// The stable order of a list of keys, found by radix rather than by comparing values.
#pragma once

#include "value/heap.hpp"
#include "value/value.hpp"
#include "vm/host.hpp"

#include <cstdint>
#include <span>

namespace leat::library {

enum class Direction : std::uint8_t { ascending, descending };

struct Rank {
  /// The part of the key that is being sorted by, as a number that orders as it does.
  std::uint64_t word;
  /// Where the key stands in its list.
  std::uint32_t position;
};

/// One for each key, in the order that `compare` gives. Equal keys keep their order in either
/// direction. The host is polled on the way.
heap::Vector<Rank> rank_keys(std::span<const Value> keys, Direction direction, vm::Host& host);

} // namespace leat::library
