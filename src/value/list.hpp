// Building and cutting lists. A list is a view of a buffer, which several lists may share.
#pragma once

#include "value/value.hpp"

#include <cstddef>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace leat {

/// Copies the items.
Value make_list(std::span<const Value> items);

/// Moves the items.
Value make_list(std::vector<Value>&& items);
Value move_to_list(std::span<Value> items);

/// An empty list with room for this many items.
Value reserved_list(std::size_t capacity);

/// A list of this many `()`, to be filled through `own_items`.
Value blank_list(std::size_t size);

void push_back_slowly(Value& list, Value&& item);

/// Adding at either end is amortised O(1), even while the shorter list is still held.
inline void push_back(Value& list, Value item) {
  if (list.is_unique()) {
    auto* buffer = list.object<ListObject>();
    const std::span<const Value> items = list.items();
    if (buffer->end < buffer->capacity &&
        items.data() + items.size() == buffer->slots() + buffer->end) {
      new (buffer->slots() + buffer->end++) Value(std::move(item));
      list.overwrite(list.head(), list.word() + 1);
      return;
    }
  }
  push_back_slowly(list, std::move(item));
}

/// Faster, for a list from `reserved_list` that has room left and has only been added to.
inline void push_reserved(Value& list, Value&& item) {
  auto* buffer = list.object<ListObject>();
  assert(buffer->end < buffer->capacity && list.word() == buffer->end);
  new (buffer->slots() + buffer->end) Value(std::move(item));
  list.overwrite(list.head(), ++buffer->end);
}

void push_front(Value& list, Value item);

/// Adds the items of another list, in time proportional to the shorter where it can.
void append_list(Value& list, Value more);

/// The items from `from` up to `below`, both within the list. It copies nothing.
Value slice_list(Value list, std::size_t from, std::size_t below);

/// The items, to be changed or moved from. They are copied first if another list can see them.
std::span<Value> own_items(Value& list);

/// Starts to fetch a value's object, and of a record the first ten fields or so.
inline void prefetch_object(const Value& value) {
  constexpr std::size_t cache_line = 64;
  if (value.is_counted()) {
    const auto* start = reinterpret_cast<const char*>(value.object());
    __builtin_prefetch(start);
    if (value.tag() == Tag::record) {
      __builtin_prefetch(start + cache_line);
      __builtin_prefetch(start + (2 * cache_line));
    }
  }
}

/// For a walk over items. What they point at may lie anywhere, so each is fetched some turns early.
inline void prefetch_ahead(std::span<const Value> items, std::size_t position) {
  constexpr std::size_t turns = 24;
  if (position + turns < items.size()) {
    prefetch_object(items[position + turns]);
  }
}

/// One item of a list that will not be asked for it again: moved out, if nothing else can see it.
inline Value take_item(Value& list, std::size_t position) {
  const Value& item = list.items()[position];
  if (list.object()->is_unique()) {
    return std::move(const_cast<Value&>(item));
  }
  return item;
}

} // namespace leat
