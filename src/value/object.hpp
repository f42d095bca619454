// The counted objects that values point at. Only `value` and `vm` look inside them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace leat {

class Value;

enum class Layout : std::uint8_t { text, list, keys, record, cells, external };

struct Object {
  /// Set in the count of an object that other threads can reach. All that it holds is marked too.
  static constexpr std::uint32_t shared_mark = 1U << 31U;

  /// The count of an object that is never freed, and so is not counted.
  static constexpr std::uint32_t immortal = UINT32_MAX;

  std::uint32_t count = 1;
  Layout layout;

  explicit Object(Layout its_layout) : layout(its_layout) {}

  bool is_shared() const { return __atomic_load_n(&count, __ATOMIC_RELAXED) >= shared_mark; }

  bool is_immortal() const { return __atomic_load_n(&count, __ATOMIC_RELAXED) == immortal; }

  /// Whether the caller's reference is the only one, so that it may change the object.
  bool is_unique() {
    const std::uint32_t seen = __atomic_load_n(&count, __ATOMIC_ACQUIRE);
    if (seen == shared_mark + 1) {
      count = 1;
      return true;
    }
    return seen == 1;
  }

  [[gnu::always_inline]] void retain() {
    const std::uint32_t seen = __atomic_load_n(&count, __ATOMIC_RELAXED);
    if (seen < shared_mark) [[likely]] {
      count = seen + 1;
    } else if (seen != immortal) {
      __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    }
  }

  /// Gives up a reference, and says whether it was the last.
  [[gnu::always_inline]] bool drop() {
    const std::uint32_t seen = __atomic_load_n(&count, __ATOMIC_RELAXED);
    if (seen < shared_mark) [[likely]] {
      count = seen - 1;
      return seen == 1;
    }
    return seen != immortal && __atomic_sub_fetch(&count, 1, __ATOMIC_ACQ_REL) == shared_mark;
  }

  void release() noexcept {
    if (drop()) {
      destroy();
    }
  }

  /// Frees the object, and all that only it holds, without recursion.
  void destroy() noexcept;
};

/// The array that follows an object in its block.
template <typename Item, typename Header>
[[gnu::always_inline]] inline Item* trailing(Header* header) {
  static_assert(sizeof(Header) % alignof(std::uint64_t) == 0);
  return reinterpret_cast<Item*>(header + 1);
}

/// Each value that points here is a prefix of the `used` bytes.
struct TextObject : Object {
  std::uint32_t used = 0;
  std::uint32_t capacity = 0;

  TextObject() : Object(Layout::text) {}

  char* bytes() { return trailing<char>(this); }
};

/// Holds the slots from `begin` up to `end`. Each value that points here is a part of those.
struct alignas(std::uint64_t) ListObject : Object {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t capacity = 0;

  ListObject() : Object(Layout::list) {}

  Value* slots() { return trailing<Value>(this); }
};

/// Distinct texts in order. Records with the same keys can point at one table.
struct KeysObject : Object {
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
  /// How many of the `size` places hold a key that was removed. Such a table has one record.
  std::uint32_t holes = 0;
  /// A hash table over the keys, kept only when they are many.
  std::uint64_t* index = nullptr;
  /// Of an immortal table: these keys and the first one added, so that like records go on sharing.
  KeysObject* extension = nullptr;

  KeysObject() : Object(Layout::keys) {}

  Value* keys() { return trailing<Value>(this); }
};

/// Removing a field from a large record leaves a hole, until someone walks or shares the record.
struct RecordObject : Object {
  bool has_holes = false;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
  KeysObject* keys = nullptr;

  RecordObject() : Object(Layout::record) {}

  Value* values() { return trailing<Value>(this); }

  void close_holes();
};

/// A fixed number of values: a variant, a closure's captures, or a partial application.
struct CellsObject : Object {
  std::uint64_t size = 0;

  CellsObject() : Object(Layout::cells) {}

  Value* cells() { return trailing<Value>(this); }
};

/// A counted object that a higher layer defines. It is deleted with its last value.
class External : public Object {
public:
  External() : Object(Layout::external) {}

  virtual ~External() = default;
  External(const External&) = delete;
  External& operator=(const External&) = delete;

  /// Called when another thread is about to reach the object: it must `share` what it holds.
  virtual void share_contents() {}
};

} // namespace leat
