#include "os/lineage.hpp"

#include "os/waker.hpp"

#include <sys/syscall.h>
#include <unistd.h>

namespace leat::os {

Lineage::Lineage() : mark_(static_cast<rlim_t>(Clock::now().time_since_epoch().count())) {}

void Lineage::join() const noexcept {
  const rlimit limit{.rlim_cur = mark_, .rlim_max = RLIM_INFINITY};
  ::syscall(SYS_prlimit64, 0, RLIMIT_LOCKS, &limit, nullptr);
}

bool Lineage::holds(pid_t process) const {
  rlimit limit{};
  return ::prlimit(process, RLIMIT_LOCKS, nullptr, &limit) == 0 && limit.rlim_cur == mark_ &&
         ::getsid(process) == ::getsid(0);
}

} // namespace leat::os
