#include "mcp/engine_process.hpp"

#include "os/folder.hpp"
#include "os/process_tree.hpp"
#include "shell/files.hpp"
#include "shell/remote/engine.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <thread>
#include <utility>

namespace leat::mcp {
namespace {

constexpr std::chrono::seconds cleanup_time{2};

/// An engine leads a session, by which its programs can be found even after it has crashed.
std::vector<pid_t> groups_of_session(pid_t session) {
  std::vector<pid_t> groups;
  const os::Descriptor processes(::open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (const os::FolderEntry& entry :
       os::list_folder(processes.get()).value_or(std::vector<os::FolderEntry>())) {
    pid_t process = 0;
    std::from_chars(entry.name.data(), entry.name.data() + entry.name.size(), process);
    if (process > 0 && ::getsid(process) == session) {
      if (const pid_t group = ::getpgid(process); group > 0) {
        groups.push_back(group);
      }
    }
  }
  return groups;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

EngineProcess::EngineProcess(std::vector<std::string> environment) {
  auto [ours, theirs] = shell::remote::open_engine_socket();
  channel_.emplace(std::move(ours));
  const os::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  std::vector<std::string> words{"leat", "--engine", std::string(shell::remote::nearby_flag)};
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> variables = pointers_to(environment);
  const auto started =
      os::spawn({.path = "/proc/self/exe",
                 .arguments = arguments.data(),
                 .environment = variables.data(),
                 .descriptors = {nothing.get(), nothing.get(), STDERR_FILENO, theirs.get()}});
  if (!started) {
    throw shell::system_failure("start an engine", started.error().error);
  }
  id_ = *started;
}

EngineProcess::~EngineProcess() {
  channel_->close();
  const os::Clock::time_point limit = os::Clock::now() + cleanup_time;
  while (!exit_ && !os::wait_for(id_, {.block = false, .keep = true}) && os::Clock::now() < limit) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill();
}

os::ExitStatus EngineProcess::kill() {
  if (!exit_) {
    os::ProcessTree({&id_, 1}, {}, true).finish({});
    for (const pid_t group : groups_of_session(id_)) {
      ::kill(-group, SIGKILL);
    }
  }
  while (!exit_) {
    exit_ = os::wait_for(id_, {});
  }
  return *exit_;
}

} // namespace leat::mcp
