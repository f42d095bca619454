// A mark that a process passes on to all its descendants, whatever becomes of their parents.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

namespace leat::os {

/// For processes that cannot have a process group of their own, because they share a terminal. The
/// mark is a vast soft limit on file locks, which Linux keeps and inherits but does not enforce.
class Lineage {
public:
  /// Differs from every earlier one.
  Lineage();

  /// Marks the calling process. It is safe between `vfork` and `execve`.
  void join() const noexcept;

  /// Whether the process has the mark, and has not left this session as a daemon does.
  bool holds(pid_t process) const;

private:
  rlim_t mark_;
};

} // namespace leat::os
