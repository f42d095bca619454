#include "value/pages.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <new>
#include <span>
#include <utility>

namespace leat::heap {

namespace {

void* checked_mapping(void* mapping) {
  if (mapping == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return mapping;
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
    const std::span<char> spare = take_nearest(bytes);
    if (spare.empty()) {
      return map_huge_pages(bytes);
    }
    try {
      return resize_mapped(spare.data(), spare.size(), bytes);
    } catch (const std::bad_alloc&) {
      munmap(spare.data(), spare.size());
      throw;
    }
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
  static constexpr std::size_t largest_kept = 16 * huge_page_bytes;

  /// The smallest that is large enough, or else the largest, which may be empty.
  std::span<char> take_nearest(std::size_t bytes) {
    const auto distance = [bytes](std::span<char> spare) {
      return spare.size() >= bytes ? spare.size() - bytes : SIZE_MAX - spare.size();
    };
    const std::scoped_lock lock(mutex_);
    return std::exchange(*std::ranges::min_element(spares_, {}, distance), {});
  }

  std::mutex mutex_;
  /// The latest is first.
  std::array<std::span<char>, 3> spares_{};
};

constinit SpareMappings spare_mappings;

} // namespace

void* map_pages(std::size_t bytes) {
  return checked_mapping(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void unmap_pages(void* mapping, std::size_t bytes) noexcept {
  munmap(mapping, bytes);
}

void* allocate_mapped(std::size_t size) {
  return spare_mappings.take(size);
}

void free_mapped(void* block, std::size_t size) noexcept {
  spare_mappings.give(block, size);
}

void* resize_mapped(void* block, std::size_t size, std::size_t new_size) {
  const std::size_t bytes = in_huge_pages(size);
  const std::size_t new_bytes = in_huge_pages(new_size);
  return with_huge_pages(checked_mapping(mremap(block, bytes, new_bytes, MREMAP_MAYMOVE)),
                         new_bytes, bytes);
}

} // namespace leat::heap
