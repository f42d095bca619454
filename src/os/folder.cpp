#include "os/folder.hpp"

#include "os/sandbox/real_path.hpp"
#include "os/spare_descriptors.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

namespace leat::os {

namespace {

FolderEntry::Type type_of(int folder, const dirent64& entry) {
  unsigned type = entry.d_type;
  struct stat status{};
  if (type == DT_UNKNOWN && ::fstatat(folder, entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(status.st_mode);
  }
  if (type == DT_DIR) {
    return FolderEntry::Type::folder;
  }
  return type == DT_LNK ? FolderEntry::Type::link : FolderEntry::Type::other;
}

/// Opens a folder for listing, and makes it one that can be emptied.
Result<Descriptor> open_to_empty(int parent, const std::string& name) {
  const auto place =
      adopt(::openat(parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!place) {
    return std::unexpected(place.error());
  }
  ::chmod(fmt::format("/proc/thread-self/fd/{}", place->get()).c_str(), S_IRWXU);
  return adopt(::openat(place->get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Only the innermost folder is open, so depth costs neither descriptors nor stack.
class TreeRemoval {
public:
  Result<void> run(const std::string& path) {
    remove_or_enter(path);
    while (!levels_.empty()) {
      if (std::vector<FolderEntry>& left = levels_.back().left; left.empty()) {
        leave();
      } else {
        const FolderEntry entry = std::move(left.back());
        left.pop_back();
        remove_or_enter(entry.name);
      }
    }
    return outcome_;
  }

private:
  struct Level {
    std::string name;
    std::optional<FileIdentity> identity;
    std::vector<FolderEntry> left;
  };

  int here() const { return levels_.empty() ? AT_FDCWD : innermost_.get(); }

  /// The first error is the cause of those that follow.
  void note(int error) {
    if (outcome_ && error != ENOENT) {
      outcome_ = std::unexpected(error);
    }
  }

  void remove_or_enter(const std::string& name) {
    if (::unlinkat(here(), name.c_str(), 0) == 0) {
      return;
    }
    if (errno != EISDIR) {
      note(errno);
      return;
    }
    auto folder = open_to_empty(here(), name);
    auto entries = folder ? list_folder(folder->get()) : std::unexpected(folder.error());
    if (entries) {
      levels_.push_back({name, identity_of(folder->get()), std::move(*entries)});
      innermost_ = std::move(*folder);
    } else if (::unlinkat(here(), name.c_str(), AT_REMOVEDIR) != 0) {
      note(entries.error());
    }
  }

  void leave() {
    const std::string name = std::move(levels_.back().name);
    levels_.pop_back();
    if (!levels_.empty()) {
      auto parent = adopt(::openat(innermost_.get(), "..", O_PATH | O_CLOEXEC));
      // A folder that was moved meanwhile would lead out of the tree.
      if (!parent || identity_of(parent->get()) != levels_.back().identity) {
        note(parent ? ESTALE : parent.error());
        levels_.clear();
        return;
      }
      innermost_ = std::move(*parent);
    }
    if (::unlinkat(here(), name.c_str(), AT_REMOVEDIR) != 0) {
      note(errno);
    }
  }

  std::vector<Level> levels_;
  Descriptor innermost_;
  Result<void> outcome_;
};

} // namespace

// `fdopendir` would take a descriptor for itself, and there may be none to spare.
Result<std::vector<FolderEntry>> list_folder(int folder) {
  std::vector<FolderEntry> entries;
  alignas(dirent64) std::array<char, 16384> records;
  while (true) {
    const ssize_t size = ::getdents64(folder, records.data(), records.size());
    if (size <= 0) {
      // A folder that has been deleted is empty.
      return size == 0 || errno == ENOENT ? Result<std::vector<FolderEntry>>(std::move(entries))
                                          : last_error();
    }
    for (const char* next = records.data(); next < records.data() + size;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(next);
      if (const std::string_view name = entry.d_name; name != "." && name != "..") {
        entries.push_back({.name = std::string(name), .type = type_of(folder, entry)});
      }
      next += entry.d_reclen;
    }
  }
}

Result<void> remove_tree(const std::string& path) {
  return with_spare_descriptors([&] { return TreeRemoval().run(path); });
}

void make_private_folders(const std::string& path) {
  for (std::size_t end = path.find('/', 1); end != std::string::npos;
       end = path.find('/', end + 1)) {
    ::mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

std::string fresh_name(std::string_view prefix) {
  std::uint64_t random = 0;
  ::arc4random_buf(&random, sizeof random);
  return fmt::format("{}{:012x}", prefix, random >> 16U);
}

Result<Descriptor> unnamed_file(int folder, mode_t mode) {
  auto file = adopt(::openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  // For a deleted folder, only the other way gives the true reason.
  if (file || (file.error() != EOPNOTSUPP && file.error() != EPERM)) {
    return file;
  }
  const std::string name = fresh_name(".leat-");
  file = adopt(::openat(folder, name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  if (file) {
    ::unlinkat(folder, name.c_str(), 0);
  }
  return file;
}

Result<Descriptor> scratch_file() {
  const char* chosen = std::getenv("TMPDIR");
  const char* path = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  const Descriptor folder(::open(path, O_PATH | O_DIRECTORY | O_CLOEXEC));
  return folder ? unnamed_file(folder.get()) : last_error();
}

} // namespace leat::os
