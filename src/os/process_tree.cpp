#include "os/process_tree.hpp"

#include "os/folder.hpp"
#include "os/process.hpp"
#include "os/spare_descriptors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <ctime>
#include <ranges>
#include <string>
#include <thread>

namespace leat::os {

namespace {

struct ProcessEntry {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t group = 0;
  std::uint64_t start_time = 0;
};

template <typename Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// Empty if it cannot be read.
std::string kernel_file(const std::string& path) {
  const auto read_file = [&] {
    const auto file = adopt(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file ? read_all(file->get()) : std::unexpected(file.error());
  };
  return with_spare_descriptors(read_file).value_or("");
}

std::vector<pid_t> process_ids() {
  const auto list_processes = [] {
    const auto folder = adopt(::open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return folder ? list_folder(folder->get()) : std::unexpected(folder.error());
  };
  std::vector<pid_t> ids;
  for (const FolderEntry& entry :
       with_spare_descriptors(list_processes).value_or(std::vector<FolderEntry>())) {
    if (const auto id = number_in<pid_t>(entry.name); id > 0) {
      ids.push_back(id);
    }
  }
  return ids;
}

/// Reads /proc/ID/stat, whose fields proc(5) numbers. Gives nothing for a process that has ended.
std::optional<ProcessEntry> read_process(pid_t id) {
  const std::string status = kernel_file("/proc/" + std::to_string(id) + "/stat");
  const std::string_view line = status;
  const std::size_t name_end = line.rfind(") ");
  if (name_end == std::string_view::npos) {
    return std::nullopt;
  }
  std::array<std::string_view, 23> fields;
  std::size_t number = 3;
  for (const auto field : line.substr(name_end + 2) | std::views::split(' ')) {
    if (number < fields.size()) {
      fields[number++] = std::string_view(field.begin(), field.end());
    }
  }
  if (fields[3] == "Z" || fields[3] == "X") {
    return std::nullopt;
  }
  return ProcessEntry{.id = id,
                      .parent = number_in<pid_t>(fields[4]),
                      .group = number_in<pid_t>(fields[5]),
                      .start_time = number_in<std::uint64_t>(fields[22])};
}

/// No descendant of the root has a lower id than this, which saves reading about most processes.
/// Ids are given out in a circle, so it is known only for a root too young for them to have gone
/// round.
pid_t lowest_descendant_id(pid_t root) {
  const auto process = read_process(root);
  const std::string line = kernel_file("/proc/loadavg");
  const auto latest_id = number_in<pid_t>(std::string_view(line).substr(line.rfind(' ') + 1));
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  const auto ticks_in_second = static_cast<std::uint64_t>(::sysconf(_SC_CLK_TCK));
  const bool is_young = process && process->start_time / ticks_in_second + 1 >=
                                       static_cast<std::uint64_t>(now.tv_sec);
  return is_young && latest_id >= root ? root : 1;
}

std::vector<ProcessEntry> read_processes(pid_t lowest_id) {
  std::vector<ProcessEntry> processes;
  for (const pid_t id : process_ids()) {
    if (const auto process = id >= lowest_id ? read_process(id) : std::nullopt) {
      processes.push_back(*process);
    }
  }
  return processes;
}

bool holds(const std::vector<pid_t>& ids, pid_t id) {
  return std::ranges::find(ids, id) != ids.end();
}

} // namespace

ProcessTree::ProcessTree(std::span<const pid_t> roots, std::span<const pid_t> groups, bool freeze)
    : roots_(roots.begin(), roots.end()), groups_(roots_), freeze_(freeze) {
  for (const pid_t group : groups) {
    // If a process has the id of a leader that was reaped, the id has been given out again.
    if (::kill(group, 0) != 0) {
      groups_.push_back(group);
    }
  }
  gather();
}

void ProcessTree::add_lineage(Lineage lineage) {
  lineages_.push_back(lineage);
  gather();
}

void ProcessTree::gather() {
  std::vector<pid_t> known = roots_;
  for (const Member& member : members_) {
    known.push_back(member.id);
  }
  if (freeze_) {
    frozen_ = true;
    for (const pid_t id : known) {
      ::kill(id, SIGSTOP);
    }
  }
  // A process that is out of reach of SIGSTOP could keep the search going for ever.
  constexpr int most_passes = 16;
  const pid_t lowest_id =
      roots_.size() == 1 && groups_ == roots_ ? lowest_descendant_id(roots_[0]) : 1;
  bool grew = !groups_.empty();
  for (int pass = 0; grew && pass < most_passes; ++pass) {
    grew = false;
    for (const ProcessEntry& process : read_processes(lowest_id)) {
      const auto holds_it = [&](const Lineage& lineage) { return lineage.holds(process.id); };
      if (!holds(known, process.id) &&
          (holds(known, process.parent) || holds(groups_, process.group) ||
           std::ranges::any_of(lineages_, holds_it))) {
        if (freeze_) {
          ::kill(process.id, SIGSTOP);
        }
        known.push_back(process.id);
        members_.push_back({.id = process.id, .start_time = process.start_time});
        grew = true;
      }
    }
  }
}

void ProcessTree::signal(int signal) {
  if (!frozen_) {
    is_alive();
  }
  for (const pid_t root : roots_) {
    ::kill(root, signal);
  }
  for (const Member& member : members_) {
    ::kill(member.id, signal);
  }
  if (std::exchange(frozen_, false)) {
    this->signal(SIGCONT);
  }
  latest_signal_ = signal;
}

bool ProcessTree::has_live_root() const {
  return std::ranges::any_of(
      roots_, [](pid_t root) { return !wait_for(root, {.block = false, .keep = true}); });
}

bool ProcessTree::is_alive() {
  std::erase_if(members_, [](const Member& member) {
    const auto process = read_process(member.id);
    return !process || process->start_time != member.start_time;
  });
  return !members_.empty() || has_live_root();
}

void ProcessTree::finish(Clock::duration grace) {
  using std::chrono_literals::operator""us;
  const auto end_of_grace = Clock::now() + grace;
  for (auto pause = 50us; is_alive(); pause = std::min(pause * 2, 10'000us)) {
    if (Clock::now() >= end_of_grace) {
      gather();
      signal(SIGKILL);
      return;
    }
    // A shell's background programs ignore SIGINT.
    if (latest_signal_ != SIGTERM && !has_live_root()) {
      signal(SIGTERM);
    }
    std::this_thread::sleep_for(pause);
  }
}

void kill_session(pid_t session) {
  for (const pid_t process : process_ids()) {
    if (const pid_t group = ::getsid(process) == session ? ::getpgid(process) : -1; group > 0) {
      ::kill(-group, SIGKILL);
    }
  }
}

} // namespace leat::os
