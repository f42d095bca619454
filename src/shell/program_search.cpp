#include "shell/program_search.hpp"

#include "os/folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

namespace leat::shell {

namespace {

/// Each ends in `/`.
std::vector<std::string> search_folders(const Context& context) {
  const std::string_view path = context.variable("PATH").value_or(
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
  std::vector<std::string> folders;
  for (const auto part : path | std::views::split(':')) {
    folders.push_back(part.empty() ? "./" : std::string(part.begin(), part.end()) + '/');
  }
  return folders;
}

} // namespace

std::optional<std::string> find_program(const Context& context, std::string_view name) {
  if (name.contains('/')) {
    return std::string(name);
  }
  const int base = context.folder->descriptor();
  std::optional<std::string> unrunnable;
  for (std::string& path : search_folders(context)) {
    path += name;
    struct stat status{};
    if (::fstatat(base, path.c_str(), &status, 0) != 0 || !S_ISREG(status.st_mode)) {
      continue;
    }
    constexpr mode_t by_anyone = S_IXUSR | S_IXGRP | S_IXOTH;
    if ((status.st_mode & by_anyone) == by_anyone ||
        ::faccessat(base, path.c_str(), X_OK, 0) == 0) {
      return std::move(path);
    }
    if (!unrunnable) {
      unrunnable = std::move(path);
    }
  }
  return unrunnable;
}

std::vector<std::string> program_names(const Context& context) {
  std::vector<std::string> names;
  for (const std::string& path : search_folders(context)) {
    const os::Descriptor folder(
        ::openat(context.folder->descriptor(), path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    for (auto& entry : os::list_folder(folder.get()).value_or(std::vector<os::FolderEntry>())) {
      if (entry.type != os::FolderEntry::Type::folder) {
        names.push_back(std::move(entry.name));
      }
    }
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

} // namespace leat::shell
