// Finding, adding and removing keys in a table. For `value` and `vm` only.
#pragma once

#include "value/object.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace leat {

inline constexpr std::size_t no_position = SIZE_MAX;

/// Spreads every bit of two words over one.
inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  const auto fold = [](std::uint64_t first, std::uint64_t second) {
    const __uint128_t product = static_cast<__uint128_t>(first) * second;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  };
  return fold(fold(left, 0x9e3779b97f4a7c15U) ^ right, 0xd1b54a32d192ed03U);
}

std::uint64_t hash_text(std::string_view text);

/// These give `no_position` for a key that is not there.
std::size_t key_position(KeysObject* table, const Value& key);
std::size_t key_position(KeysObject* table, std::string_view key);

/// Starts to fetch the parts of a large table where these few keys will be looked for.
void prefetch_keys(KeysObject* table, std::span<const Value> keys);

KeysObject* empty_key_table();

/// These replace the caller's reference by one to a table with the change.
void add_new_key(KeysObject*& table, const Value& key);
void remove_key(KeysObject*& table, std::size_t position);

/// Moves the keys that remain together, and their values with them.
void close_key_holes(KeysObject* table, Value* values);

/// A reference to a table of the same keys, which any thread may use.
KeysObject* intern_key_table(KeysObject* table);

void free_key_index(KeysObject* table) noexcept;

} // namespace leat
