#include "os/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>

namespace leat::os {

namespace {

FolderEntry::Type type_of(int folder, const dirent& entry) {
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

Result<void> empty_folder(int parent, const std::string& name) {
  ::fchmodat(parent, name.c_str(), S_IRWXU, AT_SYMLINK_NOFOLLOW);
  const auto folder =
      adopt(::openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder) {
    return std::unexpected(folder.error());
  }
  const auto entries = list_folder(folder->get());
  if (!entries) {
    return std::unexpected(entries.error());
  }
  Result<void> outcome;
  for (const FolderEntry& entry : *entries) {
    if (auto removed = remove_tree(folder->get(), entry.name); !removed) {
      outcome = removed;
    }
  }
  return outcome;
}

} // namespace

Result<std::vector<FolderEntry>> list_folder(int folder) {
  auto copy = duplicate(folder);
  if (!copy) {
    return std::unexpected(copy.error());
  }
  const auto close_stream = [](DIR* stream) { ::closedir(stream); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(::fdopendir(copy->get()));
  if (!stream) {
    return last_error();
  }
  copy->release();
  std::vector<FolderEntry> entries;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) {
      return errno == 0 ? Result<std::vector<FolderEntry>>(std::move(entries)) : last_error();
    }
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") {
      entries.push_back({.name = std::string(name), .type = type_of(folder, *entry)});
    }
  }
}

Result<void> remove_tree(int folder, const std::string& name) {
  if (::unlinkat(folder, name.c_str(), 0) == 0 || errno == ENOENT) {
    return {};
  }
  if (errno != EISDIR) {
    return last_error();
  }
  const auto emptied = empty_folder(folder, name);
  if (::unlinkat(folder, name.c_str(), AT_REMOVEDIR) == 0) {
    return {};
  }
  return emptied ? last_error() : emptied;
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
