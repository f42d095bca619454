// One running `leat --engine`, and the channel to it.
#pragma once

#include "os/process.hpp"
#include "wire/channel.hpp"

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace leat::mcp {

class EngineProcess {
public:
  /// Throws a `Failure`.
  explicit EngineProcess(std::vector<std::string> environment);
  EngineProcess(const EngineProcess&) = delete;
  EngineProcess& operator=(const EngineProcess&) = delete;
  /// Gives the engine a moment for its cleanups, and then ends it.
  ~EngineProcess();

  wire::Channel& channel() { return *channel_; }

  /// Kills the engine and every process of its session, and gives how the engine ended.
  os::ExitStatus kill();

private:
  std::optional<wire::Channel> channel_;
  pid_t id_ = -1;
  std::optional<os::ExitStatus> exit_;
};

} // namespace leat::mcp
