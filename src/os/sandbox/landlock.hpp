// The Landlock system calls, which confine a process's use of files and signals.
#pragma once

#include "os/descriptor.hpp"
#include "os/sandbox/grant.hpp"

#include <cstdint>
#include <utility>

namespace leat::os::landlock {

/// The version of the running kernel's interface, or 0 if it has none.
int version();

/// Whether the kernel counts truncating a file as writing it.
bool sees_truncation();

/// Whether the kernel can keep signals among the processes that one ruleset binds.
bool scopes_signals();

class Ruleset {
public:
  /// Forbids everything of each kind that the grant narrows.
  explicit Ruleset(const Grant& grant);

  /// Forbids only signalling a process that is not this one or one of its descendants.
  static Ruleset for_signals();

  /// Allows an access to an open file, or to all beneath an open folder.
  void allow(Access access, int descriptor);

  /// Allows running an open file, and not reading it, which running needs too.
  void allow_only_running(int descriptor);

  /// The first error number met in building it, or 0.
  int error() const { return error_; }

  Descriptor release() && { return std::move(ruleset_); }

private:
  Ruleset(std::uint64_t handled, std::uint64_t scopes);

  void add_rule(std::uint64_t rights, int descriptor);

  std::uint64_t handled_;
  Descriptor ruleset_;
  int error_ = 0;
};

/// Binds the calling thread. Returns 0 or an error number.
int enforce(int ruleset) noexcept;

} // namespace leat::os::landlock
