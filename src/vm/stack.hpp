// The machine's registers, in segments that never move, so that builtins can point into them.
#pragma once

#include "value/value.hpp"

#include <cstddef>
#include <vector>

namespace leat::vm {

class Stack {
public:
  Stack();

  /// Frames must end here or before. A few more registers follow, enough for a window's header.
  Value* limit() const { return limit_; }

  /// The first register of the segment in use.
  Value* bottom() { return segments_[current_].data(); }

  /// Moves on to a segment with room for this many registers.
  void enter_segment(std::size_t registers);
  void leave_segment();

private:
  void find_limit();

  Value* limit_ = nullptr;
  std::vector<std::vector<Value>> segments_;
  std::size_t current_ = 0;
};

} // namespace leat::vm
