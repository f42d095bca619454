// Ends processes together with everything that they started.
#pragma once

#include "os/lineage.hpp"
#include "os/waker.hpp"

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <vector>

namespace leat::os {

/// Some processes, their descendants, and the members of the process groups that they lead.
class ProcessTree {
public:
  /// The roots are children that have not been reaped. `groups` are process groups whose leaders
  /// have been. With `freeze`, each process is stopped as it is found, so that none can start
  /// another unseen; the first `signal` lets them go on.
  ProcessTree(std::span<const pid_t> roots, std::span<const pid_t> groups, bool freeze);

  /// Takes in the orphans that a root left, and their descendants.
  void add_lineage(Lineage lineage);

  /// Parents get it before their children, so that they do not report the children's deaths.
  void signal(int signal);

  /// Waits for them all to end. Those that outlast the roots get SIGTERM; when the grace is over,
  /// those that are left, and whatever they have started since, get SIGKILL.
  void finish(Clock::duration grace);

private:
  /// The start time tells a process from a later one with the same id.
  struct Member {
    pid_t id = 0;
    std::uint64_t start_time = 0;
  };

  void gather();
  bool is_alive();
  bool has_live_root() const;

  std::vector<pid_t> roots_;
  std::vector<pid_t> groups_;
  std::vector<Lineage> lineages_;
  std::vector<Member> members_;
  int latest_signal_ = 0;
  bool freeze_;
  bool frozen_ = false;
};

/// Sends SIGKILL to every process group of a session, whose leader must not have been reaped.
void kill_session(pid_t session);

} // namespace leat::os
