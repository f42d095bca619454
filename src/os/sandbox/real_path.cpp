#include "os/sandbox/real_path.hpp"

#include "os/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

namespace leat::os {

namespace {

/// Walks `path` from `folder`. Unlike `realpath`, it follows a link whose target is missing, as
/// creating a file does. Past the kernel's budget of links it keeps a link as a name, which
/// `open_real_path` then refuses.
std::filesystem::path walk_links(std::filesystem::path folder, const std::filesystem::path& path,
                                 int& links_left) {
  for (const std::filesystem::path& name : path) {
    if (name == "..") {
      folder = folder.parent_path();
    } else if (name != "." && !name.empty()) {
      std::error_code not_a_link;
      const std::filesystem::path target = std::filesystem::read_symlink(folder / name, not_a_link);
      const bool follows = !not_a_link && links_left-- > 0;
      folder = follows ? walk_links(folder, target, links_left) : folder / name;
    }
  }
  return folder;
}

std::optional<FileIdentity> identify(int descriptor, const char* path, int flags) {
  struct stat status{};
  if (::fstatat(descriptor, path, &status, flags) != 0) {
    return std::nullopt;
  }
  return FileIdentity{.device = status.st_dev, .inode = status.st_ino};
}

} // namespace

std::optional<FileIdentity> identity_of(int descriptor) {
  return identify(descriptor, "", AT_EMPTY_PATH);
}

std::optional<FileIdentity> identity_at(const std::string& path) {
  return identify(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW);
}

std::string real_path(const std::string& path) {
  constexpr int most_links = 40;
  int links_left = most_links;
  return walk_links("/", path, links_left);
}

std::string real_path_of(int descriptor) {
  std::error_code ignored;
  std::string path = std::filesystem::read_symlink(descriptor_path(descriptor), ignored);
  return path.starts_with('/') ? path : std::string{};
}

int open_real_path(const std::string& path, int flags, mode_t mode) {
  const std::filesystem::path whole = path;
  Descriptor folder;
  int at = AT_FDCWD;
  for (const std::filesystem::path& name : whole.parent_path()) {
    at = ::openat(at, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (at < 0) {
      return -1;
    }
    folder = Descriptor(at);
  }
  const std::string name = whole.has_filename() ? whole.filename() : ".";
  return ::openat(at, name.c_str(), flags | O_NOFOLLOW, mode);
}

bool is_shortage(int error) {
  return error == EMFILE || error == ENFILE || error == ENOMEM;
}

bool is_within(std::string_view path, std::string_view root) {
  return path.starts_with(root) &&
         (path.size() == root.size() || root == "/" || path[root.size()] == '/');
}

} // namespace leat::os
