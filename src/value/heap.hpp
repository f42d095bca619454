// The allocator behind values: size classes, with a bounded cache for each thread.
//
// Any thread may free any block. A cache that grows past its bound, or whose thread ends, hands its
// blocks to a pool that all threads draw on, so a producer and a consumer run in constant memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace leat::heap {

inline constexpr std::size_t granule = 16;
inline constexpr std::size_t class_count = 33;

/// Blocks between these sizes come from `malloc`, as all do under a sanitizer, so that it can watch
/// them. The largest are mapped in huge pages, since page faults would be most of their cost.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr std::size_t cached_below = 1;
inline constexpr std::size_t mapped_from = SIZE_MAX;
#else
inline constexpr std::size_t cached_below = ((class_count - 1) * granule) + 1;
inline constexpr std::size_t mapped_from = std::size_t{4} << 20U;
#endif

struct FreeBlock {
  FreeBlock* next;
};

struct FreeList {
  FreeBlock* first = nullptr;
  /// How many more blocks the list takes before it is handed to the pool.
  std::size_t room = 0;
};

extern constinit thread_local std::array<FreeList, class_count> free_lists;

void* allocate_slowly(std::size_t size);
void free_slowly(void* block, std::size_t size) noexcept;

constexpr std::size_t class_of(std::size_t size) {
  return (size + granule - 1) / granule;
}

inline void* allocate(std::size_t size) {
  if (size < cached_below) {
    FreeList& list = free_lists[class_of(size)];
    if (FreeBlock* block = list.first) {
      list.first = block->next;
      // The next block may be in the cache of another core, which freed it.
      __builtin_prefetch(list.first, 1);
      ++list.room;
      return block;
    }
  }
  return allocate_slowly(size);
}

/// The size is the one that the block was allocated with.
inline void free(void* block, std::size_t size) noexcept {
  if (size < cached_below) {
    FreeList& list = free_lists[class_of(size)];
    if (list.room != 0) {
      --list.room;
      static_cast<FreeBlock*>(block)->next = list.first;
      list.first = static_cast<FreeBlock*>(block);
      return;
    }
  }
  free_slowly(block, size);
}

/// Moves a block's bytes into one of a greater size. A large block may grow where it is.
void* grow(void* block, std::size_t size, std::size_t new_size);

template <typename Item>
struct Allocator {
  using value_type = Item;

  Allocator() = default;

  template <typename Other>
  explicit Allocator(const Allocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) {
    return static_cast<Item*>(heap::allocate(count * sizeof(Item)));
  }

  void deallocate(Item* items, std::size_t count) noexcept { free(items, count * sizeof(Item)); }

  bool operator==(const Allocator&) const = default;
};

/// For working space that is as large as a script's data.
template <typename Item>
using Vector = std::vector<Item, Allocator<Item>>;

} // namespace leat::heap
