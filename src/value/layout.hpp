// The sizes of objects, how they are made, and what they hold. For `value` and `vm` only.
#pragma once

#include "value/heap.hpp"
#include "value/object.hpp"
#include "value/value.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string_view>

namespace leat {

/// The most items in a list or a record, and the most bytes in a text.
inline constexpr std::size_t largest_size = UINT32_MAX - 64;

[[noreturn]] void fail_too_large();

/// The capacity to grow to, so that growing by one is amortised O(1).
inline std::size_t grown_capacity(std::size_t needed) {
  if (needed > largest_size) {
    fail_too_large();
  }
  return needed < largest_size / 2 ? 2 * needed : largest_size;
}

/// The bytes of an object that is followed by this many values.
template <typename Header>
constexpr std::size_t block_size(std::size_t values) {
  return sizeof(Header) + (values * sizeof(Value));
}

/// An object with room for values, none of which is made yet.
template <typename Header>
Header* new_object(std::size_t capacity) {
  if (capacity > largest_size) {
    fail_too_large();
  }
  auto* object = new (heap::allocate(block_size<Header>(capacity))) Header;
  object->capacity = static_cast<std::uint32_t>(capacity);
  return object;
}

/// Gives more room to an object that nothing else points at. Values can be moved as bytes.
template <typename Header>
Header* grow_object(Header* object, std::size_t capacity) {
  auto* grown = static_cast<Header*>(
      heap::grow(object, block_size<Header>(object->capacity), block_size<Header>(capacity)));
  grown->capacity = static_cast<std::uint32_t>(capacity);
  return grown;
}

/// The caller must make every cell.
inline CellsObject* new_cells(std::size_t size) {
  auto* object = new (heap::allocate(block_size<CellsObject>(size))) CellsObject;
  object->size = size;
  return object;
}

/// An object that holds the text, and has room for at least `capacity` bytes.
TextObject* new_text(std::string_view text, std::size_t capacity);

/// Points a value at another object, or at the new place of its own, and counts nothing.
inline void repoint(Value& value, Tag tag, Object* object, std::uint64_t word = 0) {
  value.overwrite((std::bit_cast<std::uint64_t>(object) << 8U) | static_cast<std::uint64_t>(tag),
                  word);
}

inline std::uint64_t list_view(std::size_t offset, std::size_t length) {
  return (offset << 32U) | length;
}

/// The values that an object holds. A record also holds its keys, and an external object is opaque.
inline std::span<Value> held_values(Object* object) {
  switch (object->layout) {
  case Layout::list: {
    auto* list = static_cast<ListObject*>(object);
    return {list->slots() + list->begin, list->slots() + list->end};
  }
  case Layout::keys: {
    auto* table = static_cast<KeysObject*>(object);
    return {table->keys(), table->size};
  }
  case Layout::record: {
    auto* record = static_cast<RecordObject*>(object);
    return {record->values(), record->size};
  }
  case Layout::cells: {
    auto* cells = static_cast<CellsObject*>(object);
    return {cells->cells(), cells->size};
  }
  case Layout::text:
  case Layout::external:
    break;
  }
  return {};
}

} // namespace leat
