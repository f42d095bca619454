// Temporary files and locks, which are given back however the script ends.
#include "library/library.hpp"
#include "shell/files.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/unwinding.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <mutex>
#include <set>
#include <tuple>

namespace leat::library {
namespace {

using shell::Shell;

Value with_temporary_folder(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const std::string path = shell::make_temporary_folder(shell);
  const auto remove = [&] {
    if (const auto removed = os::remove_tree(path); !removed) {
      throw shell::file_failure(shell, "remove the temporary folder", path, removed.error());
    }
  };
  return shell.guard([&] { return call.apply(call[0], Value::string(path)); }, remove);
}

/// The folders that hold the files of `as-file`.
class OutputFiles final : public shell::SessionPart {
public:
  void keep(std::string folder) {
    const std::scoped_lock lock(mutex_);
    folders_.push_back(std::move(folder));
  }

  void close() noexcept override {
    const std::scoped_lock lock(mutex_);
    for (const std::string& folder : std::exchange(folders_, {})) {
      (void)os::remove_tree(folder);
    }
  }

  /// A worker may go on making them after the first `close`.
  ~OutputFiles() override { close(); }

private:
  std::mutex mutex_;
  std::vector<std::string> folders_;
};

Value output_as_file(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const std::string folder = shell::make_temporary_folder(shell);
  shell.session().part<OutputFiles>().keep(folder);
  const std::string path = folder + "/output";
  shell::Streams streams = shell.scope().streams;
  streams.output = std::make_shared<shell::DescriptorSink>(
      shell::open_file(shell, path, O_WRONLY | O_CREAT | O_EXCL), '`' + path + '`');
  shell.with_streams(std::move(streams), [&] { return call.apply(call[0]); });
  return Value::string(path);
}

/// Which shell holds which file, so that none waits for itself.
class HeldLocks {
public:
  using Lock = std::tuple<const Shell*, dev_t, ino_t>;

  bool add(const Lock& held) {
    const std::scoped_lock lock(mutex_);
    return locks_.insert(held).second;
  }

  void remove(const Lock& held) {
    const std::scoped_lock lock(mutex_);
    locks_.erase(held);
  }

private:
  std::mutex mutex_;
  std::set<Lock> locks_;
};

/// A folder can be locked too, and so can a file that this user may only read.
os::Descriptor open_lock_file(Shell& shell, std::string_view path) {
  auto file = shell::try_open_file(shell, path, O_RDWR | O_CREAT);
  if (file) {
    return std::move(*file);
  }
  auto readable = shell::try_open_file(shell, path, O_RDONLY);
  if (!readable) {
    throw shell::file_failure(shell, "lock", path, file.error());
  }
  return std::move(*readable);
}

Value with_file_lock(vm::Call& call) {
  Shell& shell = Shell::of(call);
  const os::Descriptor file = open_lock_file(shell, call.text(0));
  struct stat status{};
  ::fstat(file.get(), &status);
  const HeldLocks::Lock lock{&shell, status.st_dev, status.st_ino};
  auto& held = shell.session().part<HeldLocks>();
  if (!held.add(lock)) {
    return call.apply(call[1]);
  }
  const AtExit forget([&] { held.remove(lock); });
  if (shell.blocking([&] { return ::flock(file.get(), LOCK_EX); }) != 0) {
    throw shell::file_failure(shell, "lock", call.text(0), errno);
  }
  // What the block wrote must be out before the next holder starts.
  return shell.guard([&] { return call.apply(call[1]); }, [&] { shell.flush(); });
}

constexpr auto resource_entries = std::to_array<vm::Builtin>({
    {.signature = {"with-temp-dir", "{String -> F[i,o] a} -> F[i,o] a"},
     .summary = "Gives the block the path of a new private folder, and removes that however the "
                "block ends.",
     .example = "with-temp-dir { |dir| touch $dir/scratch; ls $dir }",
     .output = "scratch\n",
     .body = with_temporary_folder},
    {.signature = {"with-lock", "String -> {F[i,o] a} -> F[i,o] a"},
     .summary = "Waits for an exclusive lock on the file, as `flock` takes it, and holds it while "
                "the block runs.",
     .example = "with-lock deploy.lock { echo alone }",
     .output = "alone\n",
     .body = with_file_lock},
    {.signature = {"as-file", "{F[i,o] dropped a} -> F[i,none] String"},
     .summary = "Gives the path of a file that holds the block's output until the script ends.",
     .example = "paste !{as-file { echo a }} !{as-file { echo b }}",
     .output = "a\tb\n",
     .body = output_as_file},
});

} // namespace

std::span<const vm::Builtin> resources_builtins() {
  return resource_entries;
}

} // namespace leat::library
