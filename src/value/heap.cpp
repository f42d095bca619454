#include "value/heap.hpp"

#include "value/pages.hpp"

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

namespace leat::heap {

constinit thread_local std::array<FreeList, class_count> free_lists{};

namespace {

constexpr std::size_t batch_bytes = 8 * page_bytes;
constexpr std::size_t first_chunk_bytes = 64 * page_bytes;
constexpr std::size_t reserve_bytes = 2 * huge_page_bytes;

/// The first block of a free list that waits in the pool.
struct Batch {
  FreeBlock blocks;
  Batch* next;
};

/// The blocks that no thread has cached, and the memory that has never been a block.
class Pool {
public:
  void give(std::size_t size_class, FreeBlock* blocks) {
    if (blocks != nullptr) {
      const std::scoped_lock lock(mutex_);
      auto* batch = reinterpret_cast<Batch*>(blocks);
      batch->next = std::exchange(batches_[size_class], batch);
    }
  }

  FreeBlock* take(std::size_t size_class) {
    const std::scoped_lock lock(mutex_);
    Batch* batch = batches_[size_class];
    if (batch == nullptr) {
      return nullptr;
    }
    batches_[size_class] = batch->next;
    return &batch->blocks;
  }

  char* carve(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (unused_bytes_ < bytes) {
      map_chunk();
    }
    unused_bytes_ -= bytes;
    return std::exchange(unused_, unused_ + bytes);
  }

private:
  /// A heap that has grown large gets huge pages, since page faults would be much of its cost.
  void map_chunk() {
    const bool huge = mapped_bytes_ >= 2 * huge_page_bytes && !has_run_out_;
    const std::size_t bytes = huge ? 8 * huge_page_bytes : first_chunk_bytes;
    try {
      if (huge && reserve_ == nullptr) {
        reserve_ = map_pages(reserve_bytes);
      }
      unused_ = static_cast<char*>(huge ? allocate_mapped(bytes) : map_pages(bytes));
    } catch (const std::bad_alloc&) {
      give_up_reserve();
      throw;
    }
    unused_bytes_ = bytes;
    mapped_bytes_ += bytes;
  }

  /// Freed blocks serve only their own size, so whatever handles the failure needs fresh memory.
  void give_up_reserve() {
    if (!std::exchange(has_run_out_, true) && reserve_ != nullptr) {
      unmap_pages(reserve_, reserve_bytes);
    }
  }

  std::mutex mutex_;
  std::array<Batch*, class_count> batches_{};
  char* unused_ = nullptr;
  std::size_t unused_bytes_ = 0;
  std::size_t mapped_bytes_ = 0;
  /// Never touched, so it counts only against a limit on address space.
  void* reserve_ = nullptr;
  bool has_run_out_ = false;
};

constinit Pool pool;

/// One full list of each class stays with its thread, so that use near the bound takes no lock.
constinit thread_local std::array<FreeBlock*, class_count> spare_lists{};
constinit thread_local std::size_t carved_bytes = 0;
constinit thread_local bool thread_has_ended = false;

void empty_cache(std::size_t size_class) {
  pool.give(size_class, std::exchange(free_lists[size_class], {}).first);
  pool.give(size_class, std::exchange(spare_lists[size_class], nullptr));
}

struct CacheOwner {
  ~CacheOwner() {
    thread_has_ended = true;
    for (std::size_t size_class = 1; size_class < class_count; ++size_class) {
      empty_cache(size_class);
    }
  }
};

/// Values may still come and go in the destructors of a thread's last moments.
void see_cache_emptied(std::size_t size_class) {
  if (thread_has_ended) {
    empty_cache(size_class);
  } else {
    static const thread_local CacheOwner owner;
  }
}

/// A short run touches one page for each class that it uses.
FreeList carve_list(std::size_t size_class) {
  const std::size_t block_bytes = size_class * granule;
  const std::size_t bytes = carved_bytes < first_chunk_bytes ? page_bytes : batch_bytes;
  carved_bytes += bytes;
  char* memory = pool.carve(bytes);
  FreeList list{.room = batch_bytes / block_bytes};
  for (std::size_t block = bytes / block_bytes; block-- > 0;) {
    list.first = new (memory + (block * block_bytes)) FreeBlock{list.first};
    --list.room;
  }
  return list;
}

void* checked(void* block) {
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

} // namespace

void* allocate_slowly(std::size_t size) {
  if (size >= cached_below) {
    return size >= mapped_from ? allocate_mapped(size) : checked(std::malloc(size));
  }
  const std::size_t size_class = class_of(size);
  FreeBlock* blocks = std::exchange(spare_lists[size_class], nullptr);
  if (blocks == nullptr) {
    blocks = pool.take(size_class);
  }
  FreeList& list = free_lists[size_class];
  list = blocks != nullptr ? FreeList{.first = blocks} : carve_list(size_class);
  FreeBlock* block = std::exchange(list.first, list.first->next);
  ++list.room;
  see_cache_emptied(size_class);
  return block;
}

void free_slowly(void* block, std::size_t size) noexcept {
  if (size >= mapped_from) {
    free_mapped(block, size);
    return;
  }
  if (size >= cached_below) {
    std::free(block);
    return;
  }
  const std::size_t size_class = class_of(size);
  FreeList& list = free_lists[size_class];
  pool.give(size_class, std::exchange(spare_lists[size_class], list.first));
  list = {.first = new (block) FreeBlock{nullptr},
          .room = (batch_bytes / (size_class * granule)) - 1};
  see_cache_emptied(size_class);
}

void* grow(void* block, std::size_t size, std::size_t new_size) {
  if (size >= mapped_from) {
    return resize_mapped(block, size, new_size);
  }
  if (size >= cached_below && new_size < mapped_from) {
    return checked(std::realloc(block, new_size));
  }
  void* larger = allocate(new_size);
  std::memcpy(larger, block, size);
  free(block, size);
  return larger;
}

} // namespace leat::heap
