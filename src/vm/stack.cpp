#include "vm/stack.hpp"

#include <algorithm>

namespace leat::vm {

namespace {

constexpr std::size_t spare_registers = 4;
constexpr std::size_t first_segment_registers = 256;
constexpr std::size_t most_segment_doublings = 8;

} // namespace

Stack::Stack() {
  segments_.emplace_back(first_segment_registers);
  find_limit();
}

void Stack::enter_segment(std::size_t registers) {
  const std::size_t next = current_ + 1;
  const std::size_t size =
      registers + (first_segment_registers << std::min(2 * next, most_segment_doublings));
  if (next == segments_.size()) {
    segments_.emplace_back(size);
  } else if (segments_[next].size() < registers + spare_registers) {
    segments_[next] = std::vector<Value>(size);
  }
  current_ = next;
  find_limit();
}

void Stack::leave_segment() {
  // The segment just left is kept, as the next call is likely to need it again.
  segments_.resize(current_ + 1);
  --current_;
  find_limit();
}

void Stack::find_limit() {
  limit_ = bottom() + segments_[current_].size() - spare_registers;
}

} // namespace leat::vm
