// Spares a large array most of its page faults, which cost more than filling it does.
#pragma once

#include <cstddef>

namespace leat {

/// Asks the kernel to back the whole huge pages inside the range as such. It is only advice.
void prefer_huge_pages(void* start, std::size_t bytes);

} // namespace leat
