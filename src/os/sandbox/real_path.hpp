// Paths as the kernel resolves them. A real path is absolute and holds no link, `.` or `..`.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace leat::os {

struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;

  bool operator==(const FileIdentity&) const = default;
};

std::optional<FileIdentity> identity_of(int descriptor);

/// Of the path's last name itself, even if that is a link.
std::optional<FileIdentity> identity_at(const std::string& path);

/// Where an absolute path leads, or would lead once its missing parts were made.
std::string real_path(const std::string& path);

/// Where an open file is now. A pipe or a socket has no path, and gives empty text.
std::string real_path_of(int descriptor);

/// Like `::open`, but it follows no link, so what it opens is at exactly this real path.
int open_real_path(const std::string& path, int flags, mode_t mode = 0);

/// Whether an error of `open` says only that the process has run out of something.
bool is_shortage(int error);

/// Whether `path` is `root` or lies beneath it.
bool is_within(std::string_view path, std::string_view root);

} // namespace leat::os
