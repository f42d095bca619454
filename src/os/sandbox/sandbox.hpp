// The kernel's side of a grant: a Landlock ruleset and a seccomp filter, built once and entered by
// each child before it runs its program.
#pragma once

#include "os/sandbox/grant.hpp"

#include <linux/filter.h>

#include <expected>
#include <memory>
#include <string>
#include <vector>

namespace leat::os {

class Sandbox {
public:
  /// The error says what this kernel lacks.
  static std::expected<std::unique_ptr<Sandbox>, std::string> build(const Grant& grant);

  Sandbox() = default;
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Confines the calling thread and all that it starts, for good. It only makes system calls, so
  /// it is safe between `vfork` and `execve`. Returns 0 or an error number.
  int enter() const noexcept;

private:
  int ruleset_ = -1;
  std::vector<sock_filter> filter_;
};

} // namespace leat::os
