// Typed 32-bit ids, and the arrays that they index.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace leat {

/// An index that cannot be mixed up with another table's. A default id names nothing.
template <typename Tag>
struct Id {
  static constexpr std::uint32_t absent = UINT32_MAX;

  std::uint32_t index = absent;

  constexpr Id() = default;

  constexpr explicit Id(std::size_t position) : index(static_cast<std::uint32_t>(position)) {}

  constexpr explicit operator bool() const { return index != absent; }

  constexpr auto operator<=>(const Id&) const = default;
};

/// An array indexed by one kind of id.
template <typename Key, typename Item>
struct Table {
  std::vector<Item> items;

  Key add(Item item) {
    items.push_back(std::move(item));
    return Key(items.size() - 1);
  }

  Item& operator[](Key key) { return items[key.index]; }

  const Item& operator[](Key key) const { return items[key.index]; }

  std::size_t size() const { return items.size(); }

  auto begin() { return items.begin(); }

  auto end() { return items.end(); }

  auto begin() const { return items.begin(); }

  auto end() const { return items.end(); }

  bool operator==(const Table&) const = default;
};

} // namespace leat
