#include "os/sandbox/call_filter.hpp"

#include "os/descriptor.hpp"
#include "os/sandbox/landlock.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <initializer_list>
#include <memory>

namespace leat::os {

namespace {

class FilterBuilder {
public:
  void on(std::initializer_list<int> calls, std::uint32_t action) {
    for (const int call : calls) {
      note(seccomp_rule_add_array(context_.get(), action, call, 0, nullptr));
    }
  }

  /// Refuses the call when the `mask` bits of one argument equal `value`.
  void refuse_when(int call, unsigned argument, std::uint64_t mask, std::uint64_t value) {
    const scmp_arg_cmp test{argument, SCMP_CMP_MASKED_EQ, mask, value};
    note(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(EACCES), call, 1, &test));
  }

  void refuse_ioctls(std::initializer_list<std::uint64_t> requests) {
    for (const std::uint64_t request : requests) {
      // The kernel ignores the upper half of a request.
      refuse_when(SCMP_SYS(ioctl), 1, UINT32_MAX, request);
    }
  }

  std::expected<CallFilter, int> finish() {
    const Descriptor file(::memfd_create("filter", MFD_CLOEXEC));
    note(file ? seccomp_export_bpf(context_.get(), file.get()) : -errno);
    if (error_ != 0) {
      return std::unexpected(error_);
    }
    CallFilter filter(BPF_MAXINSNS);
    const ssize_t size = ::pread(file.get(), filter.data(), BPF_MAXINSNS * sizeof(sock_filter), 0);
    if (size < 0) {
      return std::unexpected(errno);
    }
    filter.resize(static_cast<std::size_t>(size) / sizeof(sock_filter));
    return filter;
  }

private:
  void note(int result) {
    if (error_ == 0) {
      error_ = -result;
    }
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_{seccomp_init(SCMP_ACT_ALLOW),
                                                             seccomp_release};
  int error_ = 0;
};

void limit_network(FilterBuilder& filter) {
  // Local sockets go too: a daemon behind one would reach the network on the program's behalf.
  filter.on({SCMP_SYS(socket)}, SCMP_ACT_ERRNO(EACCES));
  // A datagram pair can send to any local address. For local sockets, raw means datagram.
  constexpr std::uint64_t socket_type_bits = 0xf;
  filter.refuse_when(SCMP_SYS(socketpair), 1, socket_type_bits, SOCK_DGRAM);
  filter.refuse_when(SCMP_SYS(socketpair), 1, socket_type_bits, SOCK_RAW);
}

void limit_writing(FilterBuilder& filter) {
  filter.on({SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat), new_call::fchmodat2,
             SCMP_SYS(chown), SCMP_SYS(lchown), SCMP_SYS(fchown), SCMP_SYS(fchownat),
             SCMP_SYS(utimensat)},
            SCMP_ACT_NOTIFY);
  filter.on({SCMP_SYS(utime), SCMP_SYS(utimes), SCMP_SYS(futimesat), new_call::file_setattr},
            SCMP_ACT_ERRNO(EACCES));
  // Programs that copy extended attributes carry on without them where they are unsupported.
  filter.on({SCMP_SYS(setxattr), SCMP_SYS(lsetxattr), SCMP_SYS(fsetxattr), new_call::setxattrat,
             SCMP_SYS(removexattr), SCMP_SYS(lremovexattr), SCMP_SYS(fremovexattr),
             new_call::removexattrat},
            SCMP_ACT_ERRNO(EOPNOTSUPP));
  filter.refuse_ioctls({FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR});
  if (!landlock::sees_truncation()) {
    filter.on({SCMP_SYS(truncate)}, SCMP_ACT_ERRNO(EACCES));
    filter.on({SCMP_SYS(openat2)}, SCMP_ACT_ERRNO(ENOSYS));
    for (const int never_writes : {O_RDONLY, O_ACCMODE}) {
      filter.refuse_when(SCMP_SYS(open), 1, O_ACCMODE | O_TRUNC, never_writes | O_TRUNC);
      filter.refuse_when(SCMP_SYS(openat), 2, O_ACCMODE | O_TRUNC, never_writes | O_TRUNC);
    }
  }
}

} // namespace

std::expected<CallFilter, int> make_call_filter(bool limits_network, bool limits_writing) {
  FilterBuilder filter;
  // Typing into the terminal would run commands in whichever shell reads it next.
  filter.refuse_ioctls({TIOCSTI, TIOCLINUX});
  // A ring makes its calls where no filter sees them.
  filter.on({SCMP_SYS(io_uring_setup)}, SCMP_ACT_ERRNO(ENOSYS));
  if (limits_network) {
    limit_network(filter);
  }
  if (limits_writing) {
    limit_writing(filter);
  }
  return filter.finish();
}

int install_call_filter(const CallFilter& filter, bool wants_listener) noexcept {
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    return -1;
  }
  const sock_fprog program{.len = static_cast<unsigned short>(filter.size()),
                           .filter = const_cast<sock_filter*>(filter.data())};
  const unsigned long flags =
      SECCOMP_FILTER_FLAG_SPEC_ALLOW | (wants_listener ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
  return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

} // namespace leat::os
