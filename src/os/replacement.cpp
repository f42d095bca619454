#include "os/replacement.hpp"

#include "os/folder.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/sendfile.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace leat::os {

namespace {

bool belongs_to_kernel(int folder) {
  struct statfs system{};
  return ::fstatfs(folder, &system) == 0 &&
         (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
          system.f_type == CGROUP2_SUPER_MAGIC || system.f_type == CGROUP_SUPER_MAGIC);
}

off_t size_of(int file) {
  struct stat status{};
  return ::fstat(file, &status) == 0 ? status.st_size : 0;
}

Result<void> copy_content(int from, int to) {
  constexpr std::size_t step = std::size_t{1} << 30U;
  off_t offset = 0;
  while (true) {
    const ssize_t count = ::sendfile(to, from, &offset, step);
    if (count == 0) {
      return {};
    }
    if (count < 0 && errno != EINTR) {
      return last_error();
    }
  }
}

/// Access lists and security labels are among them.
void copy_extended_attributes(const std::string& from, int to) {
  const ssize_t size = ::listxattr(from.c_str(), nullptr, 0);
  if (size <= 0) {
    return;
  }
  std::string names(static_cast<std::size_t>(size), '\0');
  ::listxattr(from.c_str(), names.data(), names.size());
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const char* name = names.c_str(); name < names.c_str() + size;
       name += std::strlen(name) + 1) {
    const ssize_t length = ::getxattr(from.c_str(), name, value.data(), value.size());
    if (length >= 0) {
      ::fsetxattr(to, name, value.data(), static_cast<std::size_t>(length), 0);
    }
  }
}

} // namespace

Result<Destination> find_destination(int folder, std::string path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    const std::size_t name_start = path.rfind('/') + 1;
    const std::string parent = path.substr(0, name_start);
    auto opened =
        adopt(::openat(folder, parent.empty() ? "." : parent.c_str(), O_PATH | O_CLOEXEC));
    if (!opened || name_start == path.size()) {
      return std::unexpected(!opened ? opened.error() : path.empty() ? ENOENT : EISDIR);
    }
    Destination found{.folder = std::move(*opened), .name = path.substr(name_start), .path = path};
    struct stat status{};
    if (::fstatat(found.folder.get(), found.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
      return errno == ENOENT ? Result<Destination>(std::move(found)) : last_error();
    }
    found.status = status;
    found.is_stream = (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) ||
                      belongs_to_kernel(found.folder.get());
    if (found.is_stream || S_ISREG(status.st_mode)) {
      return found;
    }
    // The kernel refuses to follow some links, such as a stranger's in a shared folder.
    if (::faccessat(found.folder.get(), found.name.c_str(), F_OK, 0) != 0 && errno != ENOENT) {
      return last_error();
    }
    std::array<char, PATH_MAX> target{};
    if (::readlinkat(found.folder.get(), found.name.c_str(), target.data(), PATH_MAX - 1) < 0) {
      return last_error();
    }
    path = target[0] == '/' ? target.data() : parent + target.data();
  }
  return std::unexpected(ELOOP);
}

Result<Replacement> Replacement::begin(Destination destination, std::optional<mode_t> mode) {
  const int folder = destination.folder.get();
  const bool exists = destination.status.has_value();
  if (exists && ::faccessat(folder, destination.name.c_str(), W_OK, 0) != 0) {
    return last_error();
  }
  auto content = unnamed_file(folder, exists ? 0600 : 0666);
  if (!content && exists && (content.error() == EACCES || content.error() == EROFS)) {
    content = scratch_file();
  }
  if (!content) {
    return std::unexpected(content.error());
  }
  if (mode && !exists) {
    ::fchmod(content->get(), *mode);
  }
  return Replacement(std::move(destination), std::move(*content));
}

bool Replacement::take_on_attributes(int file) const {
  if (!destination_.status) {
    return true;
  }
  const struct stat& old = *destination_.status;
  if (::fchown(file, old.st_uid, old.st_gid) != 0) {
    return false;
  }
  copy_extended_attributes(descriptor_path(destination_.folder.get()) + '/' + destination_.name,
                           file);
  return ::fchmod(file, old.st_mode & ALLPERMS) == 0;
}

Result<void> Replacement::copy_to_new_file(const std::string& name) const {
  struct stat status{};
  ::fstat(content_.get(), &status);
  const auto file = adopt(::openat(destination_.folder.get(), name.c_str(),
                                   O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  if (!file) {
    return std::unexpected(file.error());
  }
  ::fchmod(file->get(), status.st_mode & ALLPERMS);
  take_on_attributes(file->get());
  return copy_content(content_.get(), file->get());
}

bool Replacement::link_as(const std::string& name) const {
  return ::linkat(AT_FDCWD, descriptor_path(content_.get()).c_str(), destination_.folder.get(),
                  name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

Result<void> Replacement::publish(const std::string& name) const {
  const int folder = destination_.folder.get();
  if (!destination_.status && link_as(name)) {
    return {};
  }
  const std::string passing = fresh_name(".leat-");
  Result<void> outcome = link_as(passing) ? Result<void>() : copy_to_new_file(passing);
  if (outcome && ::renameat(folder, passing.c_str(), folder, name.c_str()) != 0) {
    outcome = last_error();
  }
  if (!outcome) {
    ::unlinkat(folder, passing.c_str(), 0);
  }
  return outcome;
}

Result<void> Replacement::overwrite() const {
  const auto file = adopt(::openat(destination_.folder.get(), destination_.name.c_str(),
                                   O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
  if (!file) {
    return std::unexpected(file.error());
  }
  // A full disk must show before the first old byte is lost.
  const off_t size = size_of(content_.get());
  if (size > 0 && ::fallocate(file->get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    return last_error();
  }
  // A kill during the copy leaves the old file torn, so until its end the new content has a name.
  const std::string spare = fresh_name(destination_.name + ".new-");
  const bool has_spare = link_as(spare);
  Result<void> outcome = copy_content(content_.get(), file->get());
  if (outcome && ::ftruncate(file->get(), size) != 0) {
    outcome = last_error();
  }
  if (has_spare) {
    ::unlinkat(destination_.folder.get(), spare.c_str(), 0);
  }
  return outcome;
}

Result<void> Replacement::commit() {
  if (!destination_.status) {
    return publish(destination_.name);
  }
  if (destination_.status->st_nlink > 1 || !take_on_attributes(content_.get())) {
    return overwrite();
  }
  // A file that is a mount point, as containers are given, cannot be renamed over.
  const auto published = publish(destination_.name);
  const int error = published ? 0 : published.error();
  const bool is_pinned = error == EBUSY || error == EACCES || error == EPERM || error == EROFS;
  return is_pinned ? overwrite() : published;
}

Result<bool> Replacement::keep_partial() {
  if (size_of(content_.get()) == 0) {
    return false;
  }
  take_on_attributes(content_.get());
  if (auto published = publish(destination_.name + std::string(partial_suffix)); !published) {
    return std::unexpected(published.error());
  }
  return true;
}

} // namespace leat::os
