#include "os/spare_descriptors.hpp"

#include <unistd.h>

#include <climits>
#include <future>
#include <system_error>

namespace leat::os {

void run_without_descriptors(const std::function<void()>& work) {
  const auto on_own_table = [&] {
    // The limit is on each table's numbers, and this leaves the other threads' table as it is.
    if (::close_range(0, UINT_MAX, CLOSE_RANGE_UNSHARE) == 0) {
      work();
    }
  };
  try {
    std::async(std::launch::async, on_own_table).get();
  } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the first error stands.
  }
}

} // namespace leat::os
