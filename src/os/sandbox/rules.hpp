// One grant in force. The shell's own checks and the kernel's ruleset both come from its roots.
#pragma once

#include "os/descriptor.hpp"
#include "os/sandbox/grant.hpp"
#include "os/sandbox/real_path.hpp"

#include <expected>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::os {

class Rules {
public:
  explicit Rules(Grant grant);

  /// Not 0 if a shortage has left out a path that should be allowed.
  int error() const { return error_; }

  const Grant& grant() const { return grant_; }

  /// The grant less each path that no longer names what was granted.
  Grant remaining_grant() const;

  bool allows(Access access, std::string_view real_path) const;

  /// Whether the file's mode, owner and times may change. Unlike writing, this leaves out devices
  /// that every grant shares.
  bool allows_changing(std::string_view real_path) const;

  /// A Landlock ruleset for the roots as they are now, or an error number. The descriptor is the
  /// same each time.
  std::expected<int, int> ruleset() const;

private:
  struct Root {
    Access access;
    std::string path;
    /// A body that may write anywhere could move any file to a granted name, so there a root is
    /// the file that had the name at the start. Holding it open stops its inode from being reused.
    Descriptor original;
  };

  bool counts(const Root& root, std::optional<FileIdentity> identity) const;
  /// Whether its path still names what was granted. It needs no free descriptor.
  bool is_current(const Root& root) const;
  Descriptor open_root(const Root& root, int& error) const;
  bool roots_allow(Access access, std::string_view real_path) const;
  std::expected<Descriptor, int> build_ruleset(const std::vector<Descriptor>& opened) const;

  Grant grant_;
  std::vector<Root> roots_;
  int error_ = 0;

  mutable std::mutex ruleset_mutex_;
  mutable Descriptor ruleset_;
  mutable std::vector<std::optional<FileIdentity>> ruleset_roots_;
};

/// Nested grants, outermost first. An access needs every one's consent.
using RuleStack = std::vector<std::shared_ptr<const Rules>>;

} // namespace leat::os
