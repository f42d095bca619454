// The seccomp filter, which covers what Landlock does not see: sockets and files' attributes.
#pragma once

#include <linux/filter.h>

#include <expected>
#include <vector>

namespace leat::os {

/// Calls that are newer than Debian 12's headers. Their numbers are the same on every processor.
namespace new_call {
inline constexpr int fchmodat2 = 452;
inline constexpr int setxattrat = 463;
inline constexpr int removexattrat = 466;
inline constexpr int file_setattr = 469;
} // namespace new_call

using CallFilter = std::vector<sock_filter>;

/// With `limits_writing`, changes of mode, owner and times go to the filter's listener. The error
/// is an error number.
std::expected<CallFilter, int> make_call_filter(bool limits_network, bool limits_writing);

/// Binds the calling thread. Gives -1 with `errno`, or else the listener if one is wanted. Without
/// a listener, the calls meant for it fail.
int install_call_filter(const CallFilter& filter, bool wants_listener) noexcept;

} // namespace leat::os
