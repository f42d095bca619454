// Lets one thread wake another that waits in `poll`.
#pragma once

#include "os/descriptor.hpp"

#include <cstdint>
#include <utility>

namespace leat::os {

class Doorbell {
public:
  /// One that never rings.
  Doorbell() = default;

  static Result<Doorbell> make();

  explicit operator bool() const { return static_cast<bool>(counter_); }

  /// Readable from a ring until the next `answer`.
  int descriptor() const { return counter_.get(); }

  void ring() const;

  /// How often it has rung since it was last answered. It does not wait.
  std::uint64_t answer() const;

private:
  explicit Doorbell(Descriptor counter) : counter_(std::move(counter)) {}

  Descriptor counter_;
};

} // namespace leat::os
