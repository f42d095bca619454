// The grants and audits in force. Every scope holds one, and the shell asks it before each file
// operation and launch of its own.
#pragma once

#include "os/sandbox/audit_event.hpp"
#include "os/sandbox/grant.hpp"

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace leat::os {
class Sandbox;
}

namespace leat::shell {

using os::Access;

/// Called for one event at a time, from whichever thread completed it.
using AuditSink = std::function<void(const os::AuditEvent&)>;

/// Immutable, cheap to copy, and safe to share between threads. The default one allows everything
/// and records nothing. A denial is recorded, then thrown as a `Failure`. Throughout, `path` is
/// absolute, and `line` is the script's line, which matters only while `is_audited()`.
class Oversight {
public:
  [[nodiscard]] Oversight narrowed(os::Grant grant) const;
  /// The new sink gets each event as well as the outer ones.
  [[nodiscard]] Oversight audited(AuditSink sink) const;

  bool is_confined() const { return confinement_ != nullptr; }

  bool is_audited() const { return trail_ != nullptr; }

  /// Outermost first.
  std::vector<os::Grant> grants() const;

  /// Stands in for `::open`, and likewise gives -1 with `errno`. It judges the file that the kernel
  /// finds before anything is created or truncated, and records a `read` or `write` event.
  int open(const std::string& path, int flags, mode_t mode, std::uint32_t line) const;

  /// Judges the file or folder that is open as `descriptor` (`O_PATH` will do) or, given an
  /// `entry`, that name in the folder. It serves listing, renaming and removing, and records only a
  /// denial.
  void permit(Access access, int descriptor, std::string_view entry, std::uint32_t line) const;

  /// Whether the place that `path` leads to is allowed. It neither throws nor records.
  bool allows(Access access, const std::string& path) const;

  /// Judges a launch. The child must `enter()` the result, which is null if there is no grant, and
  /// lasts as long as this object.
  const os::Sandbox* permit_launch(const std::string& path, std::uint32_t line) const;

  /// Records something that began at `start`, a reading of `audit_clock()`, and ends now.
  void record(os::AuditEvent::What what, double start, std::uint32_t line) const;
  /// Records an event that another process reported.
  void record(const os::AuditEvent& event) const;

private:
  class Confinement;
  struct Trail;

  void require(Access access, const std::string& real_path, std::uint32_t line) const;
  int open_confined(const std::string& path, int flags, mode_t mode, std::uint32_t line) const;

  std::shared_ptr<const Confinement> confinement_;
  std::shared_ptr<const Trail> trail_;
};

double audit_clock();

} // namespace leat::shell
