#include "value/list.hpp"

#include "value/layout.hpp"

#include <algorithm>
#include <memory>
#include <new>

namespace leat {

namespace {

enum class End : std::uint8_t { front, back };

constexpr std::size_t least_list_capacity = 2;

std::size_t offset_of(const Value& list) {
  return list.word() >> 32U;
}

/// Whether a buffer could be reached from the items, which would make a cycle if it held them. The
/// search gives up, and says yes, when it has cost as much as the copy that it might save.
bool might_reach(std::span<const Value> items, const Object* buffer, std::size_t patience) {
  std::vector<Object*> waiting;
  while (true) {
    for (const Value& item : items) {
      // What is shared holds only what is shared, and this buffer is not.
      if (!item.is_counted() || item.object()->layout == Layout::text ||
          item.object()->is_shared()) {
        continue;
      }
      if (item.object() == buffer || item.is(ValueKind::capability) || item.is(ValueKind::handle)) {
        return true;
      }
      waiting.push_back(item.object());
    }
    if (waiting.empty()) {
      return false;
    }
    items = held_values(waiting.back());
    waiting.pop_back();
    if (items.size() > patience) {
      return true;
    }
    patience -= items.size();
  }
}

/// Drops what the buffer of a unique list holds outside the list.
void trim_buffer(const Value& list) {
  auto* buffer = list.object<ListObject>();
  const std::size_t begin = offset_of(list);
  const std::size_t end = begin + list.items().size();
  std::destroy(buffer->slots() + buffer->begin, buffer->slots() + begin);
  std::destroy(buffer->slots() + end, buffer->slots() + buffer->end);
  buffer->begin = static_cast<std::uint32_t>(begin);
  buffer->end = static_cast<std::uint32_t>(end);
}

/// Gives the list a buffer of its own, with free slots before and after its items.
void rebuffer(Value& list, std::size_t before, std::size_t after) {
  const std::span<const Value> items = list.items();
  const std::size_t capacity = before + items.size() + after;
  if (list.is_unique() && before == offset_of(list) && capacity <= largest_size &&
      capacity > list.object<ListObject>()->capacity) {
    repoint(list, Tag::list, grow_object(list.object<ListObject>(), capacity), list.word());
    return;
  }
  auto* buffer = new_object<ListObject>(capacity);
  buffer->begin = static_cast<std::uint32_t>(before);
  buffer->end = static_cast<std::uint32_t>(before + items.size());
  if (list.is_unique()) {
    std::uninitialized_move_n(const_cast<Value*>(items.data()), items.size(),
                              buffer->slots() + before);
  } else {
    std::ranges::uninitialized_copy(items, held_values(buffer));
  }
  list = Value(Tag::list, buffer, list_view(before, items.size()));
}

/// Makes sure that the slots at one end of the list are free, and may be given these items. Slots
/// outside a buffer's used part belong to no one, so even a list that others hold may claim them.
void make_room(Value& list, End end, std::span<const Value> added) {
  const std::size_t size = list.items().size();
  std::size_t other_side = 0;
  bool is_growing = size < least_list_capacity;
  if (list.is_counted()) {
    auto* buffer = list.object<ListObject>();
    const bool unique = buffer->is_unique();
    if (unique) {
      trim_buffer(list);
    }
    const std::size_t before = buffer->begin;
    const std::size_t after = buffer->capacity - buffer->end;
    is_growing =
        end == End::back ? offset_of(list) + size == buffer->end : offset_of(list) == before;
    const bool fits = (end == End::back ? after : before) >= added.size();
    if (fits && is_growing &&
        (unique || (!buffer->is_shared() && !might_reach(added, buffer, size + 16)))) {
      return;
    }
    other_side = std::min(end == End::back ? before : after, size);
  }
  // A list that branches off from another gets less to spare, as it is seldom added to again.
  const std::size_t spare = is_growing ? size : size / 8;
  const std::size_t room = std::max(added.size() + spare, least_list_capacity);
  rebuffer(list, end == End::back ? other_side : room, end == End::back ? room : other_side);
}

/// Takes `count` slots that `make_room` has freed, for the caller to fill.
Value* claim_slots(Value& list, End end, std::size_t count) {
  auto* buffer = list.object<ListObject>();
  const std::size_t size = list.items().size() + count;
  if (end == End::front) {
    buffer->begin -= static_cast<std::uint32_t>(count);
    list.overwrite(list.head(), list_view(buffer->begin, size));
    return buffer->slots() + buffer->begin;
  }
  buffer->end += static_cast<std::uint32_t>(count);
  list.overwrite(list.head(), list_view(offset_of(list), size));
  return buffer->slots() + buffer->end - count;
}

void add_items(Value& list, End end, const Value& more) {
  const std::span<const Value> items = more.items();
  make_room(list, end, items);
  Value* slots = claim_slots(list, end, items.size());
  if (more.is_unique()) {
    std::uninitialized_move_n(const_cast<Value*>(items.data()), items.size(), slots);
  } else {
    std::uninitialized_copy_n(items.data(), items.size(), slots);
  }
}

} // namespace

Value reserved_list(std::size_t capacity) {
  return capacity == 0 ? Value::empty_list() : Value(Tag::list, new_object<ListObject>(capacity));
}

Value blank_list(std::size_t size) {
  Value list = reserved_list(size);
  if (size != 0) {
    std::uninitialized_default_construct_n(claim_slots(list, End::back, size), size);
  }
  return list;
}

Value make_list(std::span<const Value> items) {
  Value list = reserved_list(items.size());
  if (!items.empty()) {
    std::uninitialized_copy_n(items.data(), items.size(),
                              claim_slots(list, End::back, items.size()));
  }
  return list;
}

Value move_to_list(std::span<Value> items) {
  Value list = reserved_list(items.size());
  if (!items.empty()) {
    std::uninitialized_move_n(items.data(), items.size(),
                              claim_slots(list, End::back, items.size()));
  }
  return list;
}

Value make_list(std::vector<Value>&& items) {
  std::vector<Value> taken = std::move(items);
  return move_to_list(taken);
}

void push_back_slowly(Value& list, Value&& item) {
  make_room(list, End::back, {&item, 1});
  new (claim_slots(list, End::back, 1)) Value(std::move(item));
}

void push_front(Value& list, Value item) {
  make_room(list, End::front, {&item, 1});
  new (claim_slots(list, End::front, 1)) Value(std::move(item));
}

void append_list(Value& list, Value more) {
  if (more.items().empty()) {
    return;
  }
  // Room that the list has already is worth more than a copy that is shorter.
  const std::size_t size = list.items().size();
  const bool has_room =
      list.is_unique() &&
      list.object<ListObject>()->capacity - offset_of(list) - size >= more.items().size();
  if (has_room || size >= more.items().size()) {
    add_items(list, End::back, more);
    return;
  }
  if (size != 0) {
    add_items(more, End::front, list);
  }
  list = std::move(more);
}

Value slice_list(Value list, std::size_t from, std::size_t below) {
  assert(from <= below && below <= list.items().size());
  if (from == below) {
    return Value::empty_list();
  }
  list.overwrite(list.head(), list_view(offset_of(list) + from, below - from));
  if (list.is_unique()) {
    trim_buffer(list);
  }
  return list;
}

std::span<Value> own_items(Value& list) {
  if (list.items().empty()) {
    return {};
  }
  if (!list.is_unique()) {
    rebuffer(list, 0, 0);
  }
  return {list.object<ListObject>()->slots() + offset_of(list), list.items().size()};
}

} // namespace leat
