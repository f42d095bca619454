#include "os/sandbox/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace leat::os::landlock {

namespace {

// Debian 12's header stops at version 2.
constexpr std::uint64_t truncate_right = 1ULL << 14U;
constexpr std::uint64_t signal_scope = 1ULL << 1U;

struct RulesetAttributes {
  std::uint64_t handled_file_rights = 0;
  std::uint64_t handled_network_rights = 0;
  std::uint64_t scopes = 0;
};

constexpr std::uint64_t move_right = LANDLOCK_ACCESS_FS_REFER;
constexpr std::uint64_t read_rights = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t write_rights =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM | move_right | truncate_right;
/// Never allowed, since a new device node would give a whole disk a name inside the grant.
constexpr std::uint64_t device_rights =
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
/// The rest are rights over a folder's entries, which the kernel refuses in a rule for a file.
constexpr std::uint64_t file_rights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                      LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_right;

std::uint64_t rights_for(Access access) {
  switch (access) {
  case Access::read:
    return read_rights;
  case Access::write:
    return read_rights | write_rights;
  case Access::exec:
    return read_rights | LANDLOCK_ACCESS_FS_EXECUTE;
  }
  std::unreachable();
}

std::uint64_t rights_handled_for(const Grant& grant) {
  const std::uint64_t wanted = device_rights | move_right | (grant.read ? read_rights : 0) |
                               (grant.write ? write_rights : 0) |
                               (grant.exec ? LANDLOCK_ACCESS_FS_EXECUTE : 0);
  const std::uint64_t unknown =
      (version() >= 2 ? 0 : move_right) | (sees_truncation() ? 0 : truncate_right);
  return wanted & ~unknown;
}

} // namespace

int version() {
  static const long number =
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return static_cast<int>(std::max(number, 0L));
}

bool sees_truncation() {
  return version() >= 3;
}

bool scopes_signals() {
  return version() >= 6;
}

Ruleset::Ruleset(const Grant& grant) : Ruleset(rights_handled_for(grant), 0) {}

Ruleset Ruleset::for_signals() {
  return {move_right, signal_scope};
}

Ruleset::Ruleset(std::uint64_t handled, std::uint64_t scopes) : handled_(handled) {
  // An older kernel accepts the fields that it does not know, as long as they are 0.
  const RulesetAttributes attributes{.handled_file_rights = handled, .scopes = scopes};
  const long created = ::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
  if (created < 0) {
    error_ = errno;
    return;
  }
  ruleset_ = Descriptor(static_cast<int>(created));
  if ((handled & LANDLOCK_ACCESS_FS_WRITE_FILE) == 0) {
    // Any ruleset forbids moving a file between folders unless a rule allows it.
    const Descriptor everything(::open("/", O_PATH | O_CLOEXEC));
    error_ = everything ? 0 : errno;
    add_rule(move_right, everything.get());
  }
}

void Ruleset::allow(Access access, int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) == 0 && !S_ISLNK(status.st_mode)) {
    add_rule(rights_for(access) & (S_ISDIR(status.st_mode) ? ~0ULL : file_rights), descriptor);
  }
}

void Ruleset::allow_only_running(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    add_rule(LANDLOCK_ACCESS_FS_EXECUTE, descriptor);
  }
}

void Ruleset::add_rule(std::uint64_t rights, int descriptor) {
  const landlock_path_beneath_attr rule{.allowed_access = rights & handled_,
                                        .parent_fd = descriptor};
  if (error_ == 0 && rule.allowed_access != 0 &&
      ::syscall(SYS_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    error_ = errno;
  }
}

int enforce(int ruleset) noexcept {
  const bool is_bound = ::syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                        ::syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
  return is_bound ? 0 : errno;
}

} // namespace leat::os::landlock
