// Memory straight from the kernel, for the heap. Whatever asks for more throws `std::bad_alloc`.
#pragma once

#include <cstddef>

namespace leat::heap {

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t huge_page_bytes = 512 * page_bytes;

void* map_pages(std::size_t bytes);
void unmap_pages(void* mapping, std::size_t bytes) noexcept;

/// A large block is a mapping of its own, in huge pages unless they turn out to be slow. A few
/// freed ones are kept for the next.
void* allocate_mapped(std::size_t size);
void free_mapped(void* block, std::size_t size) noexcept;
void* resize_mapped(void* block, std::size_t size, std::size_t new_size);

} // namespace leat::heap
