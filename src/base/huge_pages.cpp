#include "base/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace leat {

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    ::madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

} // namespace leat
