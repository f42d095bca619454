#include "os/doorbell.hpp"

#include <sys/eventfd.h>

namespace leat::os {

Result<Doorbell> Doorbell::make() {
  Descriptor counter(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  return counter ? Result<Doorbell>(Doorbell(std::move(counter))) : last_error();
}

void Doorbell::ring() const {
  if (counter_) {
    ::eventfd_write(counter_.get(), 1);
  }
}

std::uint64_t Doorbell::answer() const {
  eventfd_t rings = 0;
  return ::eventfd_read(counter_.get(), &rings) == 0 ? rings : 0;
}

} // namespace leat::os
