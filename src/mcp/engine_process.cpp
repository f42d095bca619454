#include "mcp/engine_process.hpp"

#include "os/process_tree.hpp"
#include "os/sandbox/landlock.hpp"
#include "shell/remote/engine.hpp"
#include "shell/system.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <thread>
#include <utility>

namespace leat::mcp {
namespace {

constexpr std::chrono::seconds cleanup_time{2};

/// It binds the engine rather than each program, so that one run can end what another started.
os::Descriptor signal_ruleset() {
  if (!os::landlock::scopes_signals()) {
    return {};
  }
  os::landlock::Ruleset ruleset = os::landlock::Ruleset::for_signals();
  if (ruleset.error() != 0) {
    throw shell::system_failure("confine an engine's signals", ruleset.error());
  }
  return std::move(ruleset).release();
}

} // namespace

EngineProcess::EngineProcess(const std::vector<std::string>& environment) {
  auto [ours, theirs] = shell::remote::open_engine_socket();
  channel_.emplace(std::move(ours));
  const os::Descriptor nothing = shell::open_null_device(O_RDWR);
  const std::vector<std::string> words{"leat", "--engine", std::string(shell::remote::nearby_flag)};
  const std::vector<char*> arguments = os::pointers_to(words);
  const std::vector<char*> variables = os::pointers_to(environment);
  const os::Descriptor ruleset = signal_ruleset();
  const auto started =
      os::spawn({.path = "/proc/self/exe",
                 .arguments = arguments.data(),
                 .environment = variables.data(),
                 .descriptors = {nothing.get(), nothing.get(), STDERR_FILENO, theirs.get()},
                 .ruleset = ruleset.get()});
  if (!started) {
    throw shell::system_failure("start an engine", started.error().error);
  }
  id_ = *started;
}

void EngineProcess::hang_up() {
  channel_->close();
  end_of_cleanup_ = end_of_cleanup_.value_or(os::Clock::now() + cleanup_time);
}

EngineProcess::~EngineProcess() {
  finish();
}

os::ExitStatus EngineProcess::finish() {
  hang_up();
  while (!exit_ && !os::wait_for(id_, {.block = false, .keep = true}) &&
         os::Clock::now() < end_of_cleanup_) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return kill();
}

os::ExitStatus EngineProcess::kill() {
  if (!exit_) {
    os::ProcessTree({&id_, 1}, {}, true).finish({});
    // An engine leads a session, by which its programs can be found even after it has crashed.
    os::kill_session(id_);
  }
  while (!exit_) {
    exit_ = os::wait_for(id_, {});
  }
  return *exit_;
}

} // namespace leat::mcp
