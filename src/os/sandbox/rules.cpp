#include "os/sandbox/rules.hpp"

#include "os/sandbox/interpreters.hpp"
#include "os/sandbox/landlock.hpp"
#include "os/sandbox/system_paths.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace leat::os {

namespace {

template <typename AnyGrant>
auto& paths_for(AnyGrant& grant, Access access) {
  switch (access) {
  case Access::read:
    return grant.read;
  case Access::write:
    return grant.write;
  case Access::exec:
    return grant.exec;
  }
  std::unreachable();
}

/// A place that is missing or out of reach just gets no rule. Only a shortage sets the error.
Descriptor open_place(const std::string& path, int& error) {
  Descriptor place(open_real_path(path, O_PATH | O_CLOEXEC));
  if (!place && is_shortage(errno)) {
    error = errno;
  }
  return place;
}

bool any_holds(const GrantedPaths& roots, std::string_view path) {
  return std::ranges::any_of(roots, [&](const std::string& root) { return is_within(path, root); });
}

} // namespace

Rules::Rules(Grant grant) : grant_(std::move(grant)), error_(system_paths().error) {
  for (const Access access : {Access::read, Access::write, Access::exec}) {
    for (const std::string& path : paths_for(grant_, access).value_or(GrantedPaths{})) {
      roots_.push_back({access, path, grant_.write ? Descriptor() : open_place(path, error_)});
    }
  }
}

bool Rules::counts(const Root& root, std::optional<FileIdentity> identity) const {
  return grant_.write || (identity && identity == identity_of(root.original.get()));
}

bool Rules::is_current(const Root& root) const {
  return grant_.write || counts(root, identity_at(root.path));
}

Descriptor Rules::open_root(const Root& root, int& error) const {
  Descriptor now = open_place(root.path, error);
  return counts(root, identity_of(now.get())) ? std::move(now) : Descriptor();
}

Grant Rules::remaining_grant() const {
  Grant remaining = grant_;
  for (const Root& root : roots_) {
    auto& paths = paths_for(remaining, root.access);
    if (paths && !is_current(root)) {
      std::erase(*paths, root.path);
    }
  }
  return remaining;
}

bool Rules::roots_allow(Access access, std::string_view real_path) const {
  return !paths_for(grant_, access) || std::ranges::any_of(roots_, [&](const Root& root) {
    return (access == root.access || access == Access::read) && is_within(real_path, root.path) &&
           is_current(root);
  });
}

bool Rules::allows(Access access, std::string_view real_path) const {
  return roots_allow(access, real_path) ||
         (access != Access::exec && any_holds(system_paths().writable, real_path)) ||
         (access == Access::read && any_holds(system_paths().readable, real_path));
}

bool Rules::allows_changing(std::string_view real_path) const {
  return roots_allow(Access::write, real_path);
}

std::expected<Descriptor, int> Rules::build_ruleset(const std::vector<Descriptor>& opened) const {
  const SystemPaths& system = system_paths();
  int error = 0;
  landlock::Ruleset ruleset(grant_);
  const auto allow_all = [&](Access access, const GrantedPaths& paths) {
    for (const std::string& path : paths) {
      ruleset.allow(access, open_place(path, error).get());
    }
  };
  allow_all(Access::read, system.readable);
  allow_all(Access::write, system.writable);
  allow_all(Access::exec, system.executable);
  for (std::size_t index = 0; index < roots_.size(); ++index) {
    ruleset.allow(roots_[index].access, opened[index].get());
    if (roots_[index].access == Access::exec && opened[index]) {
      // The body may have written the `#!` line, so that line must not make a file readable.
      for (const std::string& interpreter : interpreters_of(roots_[index].path)) {
        ruleset.allow_only_running(open_place(interpreter, error).get());
      }
    }
  }
  if (error != 0 || ruleset.error() != 0) {
    return std::unexpected(error != 0 ? error : ruleset.error());
  }
  return std::move(ruleset).release();
}

std::expected<int, int> Rules::ruleset() const {
  const std::scoped_lock lock(ruleset_mutex_);
  const auto identity_now = [](const Root& root) { return identity_at(root.path); };
  if (ruleset_ && std::ranges::equal(roots_, ruleset_roots_, {}, identity_now)) {
    return ruleset_.get();
  }
  std::vector<Descriptor> opened;
  std::vector<std::optional<FileIdentity>> identities;
  identities.reserve(roots_.size());
  int error = 0;
  for (const Root& root : roots_) {
    identities.push_back(identity_of(opened.emplace_back(open_root(root, error)).get()));
  }
  if (error != 0) {
    return std::unexpected(error);
  }
  if (ruleset_ && identities == ruleset_roots_) {
    return ruleset_.get();
  }
  // The kernel ties a rule to a file, so a root that was made or replaced needs a new ruleset.
  auto built = build_ruleset(opened);
  if (!built) {
    return std::unexpected(built.error());
  }
  if (!ruleset_) {
    ruleset_ = std::move(*built);
  } else if (::dup3(built->get(), ruleset_.get(), O_CLOEXEC) < 0) {
    return std::unexpected(errno);
  }
  ruleset_roots_ = std::move(identities);
  return ruleset_.get();
}

} // namespace leat::os
