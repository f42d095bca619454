#include "os/sandbox/attribute_broker.hpp"

#include "os/sandbox/call_filter.hpp"
#include "os/sandbox/real_path.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <span>
#include <utility>

namespace leat::os {

namespace {

/// Any of the calls, in the form of its `…at` variant.
struct AttributeChange {
  enum class Kind : std::uint8_t { mode, owner, times };

  Kind kind;
  std::uint64_t folder;
  /// An address in the caller, or 0 if `folder` is the file itself.
  std::uint64_t path;
  std::uint64_t flags;
  /// The mode; the user and the group; or the address of the times.
  std::array<std::uint64_t, 2> values;
};

AttributeChange decode_change(const seccomp_data& call) {
  using enum AttributeChange::Kind;
  constexpr auto here = static_cast<std::uint64_t>(AT_FDCWD);
  const auto& [first, second, third, fourth, fifth, unused] = call.args;
  switch (call.nr) {
  case SCMP_SYS(chmod):
    return {mode, here, first, 0, {second}};
  case SCMP_SYS(fchmod):
    return {mode, first, 0, 0, {second}};
  case SCMP_SYS(fchmodat):
    return {mode, first, second, 0, {third}};
  case new_call::fchmodat2:
    return {mode, first, second, fourth, {third}};
  case SCMP_SYS(chown):
    return {owner, here, first, 0, {second, third}};
  case SCMP_SYS(lchown):
    return {owner, here, first, AT_SYMLINK_NOFOLLOW, {second, third}};
  case SCMP_SYS(fchown):
    return {owner, first, 0, 0, {second, third}};
  case SCMP_SYS(fchownat):
    return {owner, first, second, fifth, {third, fourth}};
  default:
    return {times, first, second, fourth, {third}};
  }
}

/// Gives how many bytes were readable, or -1.
ssize_t read_from_caller(pid_t caller, std::uint64_t address, std::span<std::byte> bytes) {
  const iovec local{bytes.data(), bytes.size()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's.
  const iovec remote{reinterpret_cast<void*>(address), bytes.size()};
  return ::process_vm_readv(caller, &local, 1, &remote, 1, 0);
}

/// Opens the file that the caller means. Gives -1 with `errno`.
int open_subject(pid_t caller, const AttributeChange& change) {
  std::array<char, PATH_MAX + 1> buffer{};
  const auto path_bytes = std::as_writable_bytes(std::span(buffer).first(PATH_MAX));
  if (change.path != 0 && read_from_caller(caller, change.path, path_bytes) < 0) {
    return -1;
  }
  std::string path = buffer.data();
  const int folder = static_cast<int>(change.folder);
  const std::string start = folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", caller)
                                               : fmt::format("/proc/{}/fd/{}", caller, folder);
  if (path.empty()) {
    const bool means_folder = change.path == 0 || (change.flags & AT_EMPTY_PATH) != 0;
    return ::open(means_folder ? start.c_str() : "", O_PATH | O_CLOEXEC);
  }
  // The C library names an open file this way when it must not follow a link.
  constexpr std::string_view own_files = "/proc/self/";
  if (path.starts_with(own_files)) {
    path = fmt::format("/proc/{}/{}", caller, path.substr(own_files.size()));
  } else if (!path.starts_with('/')) {
    path = fmt::format("{}/{}", start, path);
  }
  const int link_flag = (change.flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0;
  return ::open(path.c_str(), O_PATH | O_CLOEXEC | link_flag);
}

/// Gives -1 with `errno`.
int apply_change(pid_t caller, const AttributeChange& change, int subject) {
  const std::string path = descriptor_path(subject);
  const auto [first, second] = change.values;
  switch (change.kind) {
  case AttributeChange::Kind::mode:
    return ::chmod(path.c_str(), static_cast<mode_t>(first));
  case AttributeChange::Kind::owner:
    return ::chown(path.c_str(), static_cast<uid_t>(first), static_cast<gid_t>(second));
  case AttributeChange::Kind::times: {
    std::array<timespec, 2> times{};
    if (first != 0 &&
        read_from_caller(caller, first, std::as_writable_bytes(std::span(times))) < 0) {
      return -1;
    }
    return ::utimensat(AT_FDCWD, path.c_str(), first != 0 ? times.data() : nullptr, 0);
  }
  }
  std::unreachable();
}

/// Gives 0 or an error number.
int answer_change(int listener, const seccomp_notif& request, const RuleStack& rules) {
  const auto caller = static_cast<pid_t>(request.pid);
  const AttributeChange change = decode_change(request.data);
  const Descriptor subject(open_subject(caller, change));
  // If the caller has died, its process id may be another's by now.
  if (!subject || ::ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &request.id) != 0) {
    return errno;
  }
  const std::string path = real_path_of(subject.get());
  if (!std::ranges::all_of(rules, [&](const auto& one) { return one->allows_changing(path); })) {
    return EACCES;
  }
  return apply_change(caller, change, subject.get()) == 0 ? 0 : errno;
}

} // namespace

void serve_attribute_changes(const Descriptor& listener, const RuleStack& rules) {
  pollfd waiting{.fd = listener.get(), .events = POLLIN};
  while (TEMP_FAILURE_RETRY(::poll(&waiting, 1, -1)) > 0 && (waiting.revents & POLLIN) != 0) {
    seccomp_notif request{};
    if (::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) == 0) {
      seccomp_notif_resp response{.id = request.id,
                                  .error = -answer_change(listener.get(), request, rules)};
      ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
    }
  }
}

} // namespace leat::os
