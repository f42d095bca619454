#include "value/heap.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <span>
#include <utility>

namespace leat::heap {

constinit thread_local std::array<FreeList, class_count> free_lists{};

namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t batch_bytes = 8 * page_bytes;
constexpr std::size_t first_chunk_bytes = 64 * page_bytes;
constexpr std::size_t huge_page_bytes = 512 * page_bytes;
constexpr std::size_t reserve_bytes = 2 * huge_page_bytes;

void* checked_mapping(void* mapping) {
  if (mapping == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return mapping;
}

void* map_pages(std::size_t bytes) {
  return checked_mapping(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

constexpr std::size_t in_huge_pages(std::size_t bytes) {
  return (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
}

/// Asks for huge pages in a mapping whose first `used` bytes are taken. A virtual machine may have
/// given its free ones back to its host, and then they cost several times what small pages do. So
/// the first is timed.
void* with_huge_pages(void* mapping, std::size_t bytes, std::size_t used) {
  constexpr std::chrono::milliseconds cost_as_small_pages(1);
  if (used < bytes && madvise(mapping, bytes, MADV_HUGEPAGE) == 0) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<volatile char*>(mapping)[used] = 0;
    if (std::chrono::steady_clock::now() - start > cost_as_small_pages) {
      madvise(mapping, bytes, MADV_NOHUGEPAGE);
    }
  }
  return mapping;
}

void* map_huge_pages(std::size_t bytes) {
  return with_huge_pages(map_pages(in_huge_pages(bytes)), in_huge_pages(bytes), 0);
}

bool is_limited(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

/// The last few large blocks that were freed. A job's next step often wants one much like them,
/// and new pages would cost more than filling them does.
class SpareMappings {
public:
  void* take(std::size_t size) {
    const std::size_t bytes = in_huge_pages(size);
    const std::span<char> spare = take_at_least(bytes);
    if (spare.size() > bytes) {
      munmap(spare.data() + bytes, spare.size() - bytes);
    }
    return spare.empty() ? map_huge_pages(size) : spare.data();
  }

  void give(void* block, std::size_t size) noexcept {
    std::span<char> unwanted(static_cast<char*>(block), in_huge_pages(size));
    // Under a limit, what is kept here could be the memory that the script lacks.
    if (unwanted.size() <= largest_kept && !is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)) {
      const std::scoped_lock lock(mutex_);
      const auto place =
          std::ranges::find_if(spares_.begin(), spares_.end() - 1, std::ranges::empty);
      std::swap(*place, unwanted);
      std::rotate(spares_.begin(), place, place + 1);
    }
    if (!unwanted.empty()) {
      munmap(unwanted.data(), unwanted.size());
    }
  }

private:
  static constexpr std::size_t largest_kept = 8 * huge_page_bytes;

  /// The smallest that is large enough, if any is.
  std::span<char> take_at_least(std::size_t bytes) {
    const auto excess = [bytes](std::span<char> spare) {
      return spare.size() >= bytes ? spare.size() - bytes : SIZE_MAX;
    };
    const std::scoped_lock lock(mutex_);
    std::span<char>& best = *std::ranges::min_element(spares_, {}, excess);
    return best.size() >= bytes ? std::exchange(best, {}) : std::span<char>();
  }

  std::mutex mutex_;
  /// The latest is first.
  std::array<std::span<char>, 3> spares_{};
};

constinit SpareMappings spare_mappings;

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
      unused_ = static_cast<char*>(huge ? map_huge_pages(bytes) : map_pages(bytes));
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
      munmap(reserve_, reserve_bytes);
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
    return size >= mapped_from ? spare_mappings.take(size) : checked(std::malloc(size));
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
    spare_mappings.give(block, size);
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
    const std::size_t bytes = in_huge_pages(size);
    const std::size_t new_bytes = in_huge_pages(new_size);
    return with_huge_pages(checked_mapping(mremap(block, bytes, new_bytes, MREMAP_MAYMOVE)),
                           new_bytes, bytes);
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
