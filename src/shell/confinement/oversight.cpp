#include "shell/confinement/oversight.hpp"

#include "base/text.hpp"
#include "os/sandbox/real_path.hpp"
#include "os/sandbox/rules.hpp"
#include "os/sandbox/sandbox.hpp"
#include "shell/system.hpp"
#include "value/failure.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <utility>

namespace leat::shell {

namespace {

struct AccessWords {
  std::string_view key;
  std::string_view doing;
};

AccessWords words_for(Access access) {
  switch (access) {
  case Access::read:
    return {.key = "read", .doing = "reading"};
  case Access::write:
    return {.key = "write", .doing = "writing"};
  case Access::exec:
    return {.key = "exec", .doing = "running"};
  }
  std::unreachable();
}

bool opens_to_write(int flags) {
  return (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
}

/// `/dev/stderr` and its like lead to a pipe that the script holds already, and that has no path.
std::optional<int> standard_pipe_at(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode)) {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      if (os::identity_of(stream) == os::FileIdentity{status.st_dev, status.st_ino}) {
        return stream;
      }
    }
  }
  return std::nullopt;
}

bool narrows_alike(os::Grant left, const os::Grant& right) {
  left.origin = right.origin;
  return left == right;
}

} // namespace

class Oversight::Confinement {
public:
  explicit Confinement(os::RuleStack rules) : rules_(std::move(rules)) {}

  const os::RuleStack& rules() const { return rules_; }

  /// The outermost grant that objects, since widening an inner one would not help.
  const os::Rules* objector(Access access, std::string_view real_path) const {
    const auto found = std::ranges::find_if(
        rules_, [&](const auto& layer) { return !layer->allows(access, real_path); });
    return found == rules_.end() ? nullptr : found->get();
  }

  /// Built at the first launch, so that a body which starts nothing needs no help from the kernel.
  std::expected<const os::Sandbox*, os::SandboxError> sandbox() const {
    const std::scoped_lock lock(sandbox_mutex_);
    if (!sandbox_) {
      auto built = os::Sandbox::build(rules_);
      if (!built) {
        return std::unexpected(built.error());
      }
      sandbox_ = std::move(*built);
    }
    for (const auto& layer : rules_) {
      if (const auto refreshed = layer->ruleset(); !refreshed) {
        return std::unexpected(os::SandboxError::of("Landlock", refreshed.error()));
      }
    }
    return sandbox_.get();
  }

private:
  os::RuleStack rules_;
  mutable std::mutex sandbox_mutex_;
  mutable std::unique_ptr<os::Sandbox> sandbox_;
};

struct Oversight::Trail {
  AuditSink sink;
  std::shared_ptr<const Trail> outer;
  /// Shared by nested trails, so that all of them see one order.
  std::shared_ptr<std::mutex> mutex;
};

Oversight Oversight::narrowed(os::Grant grant) const {
  os::RuleStack rules = confinement_ ? confinement_->rules() : os::RuleStack{};
  // A block that calls itself under a grant must not use up the kernel's few layers.
  const auto is_repeat = [&](const auto& layer) { return narrows_alike(layer->grant(), grant); };
  if (narrows_alike({}, grant) || std::ranges::any_of(rules, is_repeat)) {
    return *this;
  }
  rules.push_back(std::make_shared<os::Rules>(std::move(grant)));
  if (const int error = rules.back()->error(); error != 0) {
    throw system_failure("open the grant's paths", error);
  }
  Oversight inner = *this;
  inner.confinement_ = std::make_shared<Confinement>(std::move(rules));
  return inner;
}

Oversight Oversight::audited(AuditSink sink) const {
  Oversight inner = *this;
  inner.trail_ = std::make_shared<Trail>(
      Trail{std::move(sink), trail_, trail_ ? trail_->mutex : std::make_shared<std::mutex>()});
  return inner;
}

std::vector<os::Grant> Oversight::grants() const {
  std::vector<os::Grant> grants;
  if (confinement_) {
    for (const auto& layer : confinement_->rules()) {
      grants.push_back(layer->remaining_grant());
    }
  }
  return grants;
}

void Oversight::require(Access access, const std::string& real_path, std::uint32_t line) const {
  const os::Rules* objector = confinement_->objector(access, real_path);
  if (objector == nullptr) {
    return;
  }
  const auto [key, doing] = words_for(access);
  record(os::AuditEvent::Denied{std::string(key), real_path}, audit_clock(), line);
  throw Failure(failures::denied,
                fmt::format("{} does not allow {} {}", objector->grant().origin, doing,
                            escape_controls(real_path)),
                fmt::format("if this is meant, add it to that grant's `{}` list", key));
}

int Oversight::open_confined(const std::string& path, int flags, mode_t mode,
                             std::uint32_t line) const {
  if (const auto stream = standard_pipe_at(path)) {
    return ::open(os::descriptor_path(*stream).c_str(), flags, mode);
  }
  const std::filesystem::path whole = path;
  const bool keeps_last_link = (flags & (O_NOFOLLOW | O_EXCL)) != 0 && whole.has_filename() &&
                               whole.filename() != ".." && whole.filename() != ".";
  const std::string real =
      keeps_last_link
          ? (std::filesystem::path(os::real_path(whole.parent_path())) / whole.filename()).string()
          : os::real_path(path);
  if (opens_to_write(flags)) {
    require(Access::write, real, line);
  }
  if ((flags & O_ACCMODE) != O_WRONLY) {
    require(Access::read, real, line);
  }
  return os::open_real_path(real, flags, mode);
}

int Oversight::open(const std::string& path, int flags, mode_t mode, std::uint32_t line) const {
  const double start = trail_ ? audit_clock() : 0;
  const int opened =
      confinement_ ? open_confined(path, flags, mode, line) : ::open(path.c_str(), flags, mode);
  if (opened >= 0 && trail_) {
    os::Descriptor kept_if_recorded(opened);
    using What = os::AuditEvent::What;
    record(opens_to_write(flags) ? What(os::AuditEvent::Write{path})
                                 : What(os::AuditEvent::Read{path}),
           start, line);
    return kept_if_recorded.release();
  }
  return opened;
}

void Oversight::permit(Access access, int descriptor, std::string_view entry,
                       std::uint32_t line) const {
  if (confinement_) {
    const std::filesystem::path place = os::real_path_of(descriptor);
    require(access, entry.empty() ? place : (place / entry).lexically_normal(), line);
  }
}

bool Oversight::allows(Access access, const std::string& path) const {
  return !confinement_ || confinement_->objector(access, os::real_path(path)) == nullptr;
}

const os::Sandbox* Oversight::permit_launch(const std::string& path, std::uint32_t line) const {
  if (!confinement_) {
    return nullptr;
  }
  const std::string program = os::real_path(path);
  require(Access::exec, program, line);
  require(Access::read, program, line);
  const auto sandbox = confinement_->sandbox();
  if (!sandbox) {
    record(os::AuditEvent::Denied{"exec", program}, audit_clock(), line);
    throw Failure(failures::denied,
                  fmt::format("{} was not started, because {} cannot be enforced: {}",
                              escape_controls(program),
                              confinement_->rules().back()->grant().origin, sandbox.error().reason),
                  sandbox.error().is_shortage
                      ? "run fewer things at once, or raise the limit that was reached"
                      : "confining a program takes Linux 5.13 or later, with Landlock and seccomp");
  }
  return *sandbox;
}

void Oversight::record(os::AuditEvent::What what, double start, std::uint32_t line) const {
  if (trail_) {
    record({.line = line, .start = start, .end = audit_clock(), .what = std::move(what)});
  }
}

void Oversight::record(const os::AuditEvent& event) const {
  if (!trail_) {
    return;
  }
  const std::scoped_lock lock(*trail_->mutex);
  for (const Trail* trail = trail_.get(); trail != nullptr; trail = trail->outer.get()) {
    trail->sink(event);
  }
}

double audit_clock() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace leat::shell
