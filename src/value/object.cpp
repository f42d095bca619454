// The two walks over objects: freeing and sharing.
#include "value/object.hpp"

#include "value/failure.hpp"
#include "value/heap.hpp"
#include "value/key_table.hpp"
#include "value/layout.hpp"
#include "value/list.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace leat {

namespace {

/// Objects nested deeper than this wait until the native stack has unwound.
constexpr unsigned deepest_freeing = 32;

constinit thread_local unsigned freeing_depth = 0;
constinit thread_local std::vector<Object*>* waiting_to_be_freed = nullptr;
constinit thread_local std::vector<Object*>* being_shared = nullptr;

template <typename Header>
void free_with_values(Header* object, std::size_t capacity) noexcept {
  const std::span<const Value> values = held_values(object);
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at].is_counted()) {
      prefetch_ahead(values, at);
      values[at].object()->release();
    }
  }
  heap::free(object, block_size<Header>(capacity));
}

void free_text(TextObject* text) noexcept {
  heap::free(text, sizeof(TextObject) + text->capacity);
}

void free_object(Object* object) noexcept {
  switch (object->layout) {
  case Layout::text:
    free_text(static_cast<TextObject*>(object));
    break;
  case Layout::list: {
    auto* list = static_cast<ListObject*>(object);
    free_with_values(list, list->capacity);
    break;
  }
  case Layout::keys: {
    auto* table = static_cast<KeysObject*>(object);
    free_key_index(table);
    free_with_values(table, table->capacity);
    break;
  }
  case Layout::record: {
    auto* record = static_cast<RecordObject*>(object);
    record->keys->release();
    free_with_values(record, record->capacity);
    break;
  }
  case Layout::cells: {
    auto* cells = static_cast<CellsObject*>(object);
    free_with_values(cells, cells->size);
    break;
  }
  case Layout::external:
    delete static_cast<External*>(object);
    break;
  }
}

void mark_shared(Object* object) {
  if (!object->is_shared()) {
    if (object->layout != Layout::text) {
      being_shared->push_back(object);
    }
    object->count |= Object::shared_mark;
  }
}

void share_what_is_held(Object* object) {
  if (object->layout == Layout::record) {
    static_cast<RecordObject*>(object)->close_holes();
  }
  for (const Value& value : held_values(object)) {
    if (value.is_counted()) {
      mark_shared(value.object());
    }
  }
  if (object->layout == Layout::record) {
    mark_shared(static_cast<RecordObject*>(object)->keys);
  } else if (object->layout == Layout::external) {
    static_cast<External*>(object)->share_contents();
  }
}

} // namespace

void Object::destroy() noexcept {
  if (layout == Layout::text) {
    free_text(static_cast<TextObject*>(this));
    return;
  }
  if (freeing_depth == deepest_freeing) {
    waiting_to_be_freed->push_back(this);
    return;
  }
  if (freeing_depth++ != 0) {
    free_object(this);
    --freeing_depth;
    return;
  }
  std::vector<Object*> waiting;
  waiting_to_be_freed = &waiting;
  free_object(this);
  while (!waiting.empty()) {
    Object* next = waiting.back();
    waiting.pop_back();
    free_object(next);
  }
  waiting_to_be_freed = nullptr;
  freeing_depth = 0;
}

void share(const Value& value) {
  if (!value.is_counted() || value.object()->is_shared()) {
    return;
  }
  // An external object shares its contents by calling this again, which only adds to the work.
  if (being_shared != nullptr) {
    mark_shared(value.object());
    return;
  }

  struct Walk {
    std::vector<Object*> marked;

    /// What is shared holds only what is shared, so a walk that runs out of memory is undone.
    ~Walk() {
      being_shared = nullptr;
      for (Object* object : marked) {
        object->count &= ~Object::shared_mark;
      }
    }
  } walk;

  being_shared = &walk.marked;
  mark_shared(value.object());
  // Each turn may add to the list.
  for (std::size_t next = 0; next < walk.marked.size();) {
    share_what_is_held(walk.marked[next++]);
  }
  walk.marked.clear();
}

void fail_too_large() {
  throw Failure(failures::limit, "a text, list or map has grown past 4 billion bytes or items",
                "work on a piece at a time, as `fold-lines` and `each-jsonl` do");
}

} // namespace leat
