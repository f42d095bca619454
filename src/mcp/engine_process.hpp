// One running `leat --engine`, and the channel to it.
#pragma once

#include "os/process.hpp"
#include "os/waker.hpp"
#include "wire/channel.hpp"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace leat::mcp {

class EngineProcess {
public:
  /// Throws a `Failure`.
  explicit EngineProcess(const std::vector<std::string>& environment);
  EngineProcess(const EngineProcess&) = delete;
  EngineProcess& operator=(const EngineProcess&) = delete;
  ~EngineProcess();

  wire::Channel& channel() { return *channel_; }

  /// Lets the engine start on its cleanups.
  void hang_up();

  /// Hangs up, gives the engine a moment to end by itself, and then does as `kill` does.
  os::ExitStatus finish();

  /// Kills the engine and every process of its session, and gives how the engine ended.
  os::ExitStatus kill();

private:
  std::optional<wire::Channel> channel_;
  pid_t id_ = -1;
  std::optional<os::Clock::time_point> end_of_cleanup_;
  std::optional<os::ExitStatus> exit_;
};

} // namespace leat::mcp
