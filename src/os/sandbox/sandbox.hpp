// The kernel's side of the grants in force: a Landlock ruleset for each, and a seccomp filter.
#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace leat::os {

class Rules;

struct SandboxError {
  std::string reason;
  /// The kernel could do it, but the process has run out of descriptors, threads or memory.
  bool is_shortage = false;

  /// For a call that failed with an error number.
  static SandboxError of(std::string_view facility, int error);
};

class Sandbox {
public:
  static std::expected<std::unique_ptr<Sandbox>, SandboxError>
  build(const std::vector<std::shared_ptr<const Rules>>& rules);

  /// Only `build` gives one that can be used.
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Runs `start_child`, which must not throw, on a thread that has the filter already. Inheriting
  /// a filter is free, while installing one makes starting a program a third slower. That thread
  /// blocks every signal.
  void launch(const std::function<void()>& start_child) const;

  /// Confines the calling thread and all that it starts, for good. It only makes system calls, so
  /// it is safe between `vfork` and `execve`. Returns 0 or an error number.
  int enter() const noexcept;

private:
  class Launcher;

  std::vector<int> rulesets_;
  std::unique_ptr<Launcher> launcher_;
};

} // namespace leat::os
