#include "shell/files.hpp"

#include "base/text.hpp"
#include "os/glob.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace leat::shell {

namespace {

constexpr std::size_t longest_quoted_path = 200;

/// Absolute, and with the same meaning: no `..` is worked out.
std::string anchored_path(Shell& shell, std::string_view path) {
  if (path.starts_with('/') || path.empty()) {
    return std::string(path);
  }
  const std::string& folder = working_path(shell);
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", path);
}

std::string checked_path(Shell& shell, std::string_view path) {
  if (path.contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("the path `{}` holds a zero byte", excerpt(path)),
                  "no path can: split such a list with `from-nul`");
  }
  shell.flush();
  return std::string(path);
}

/// Opens something to look at it or list it, which an audit does not record.
os::Result<os::Descriptor> inspect(Shell& shell, std::string_view path, int flags) {
  const Context& context = shell.context();
  const std::string name = checked_path(shell, path);
  auto file = os::adopt(::openat(context.folder->descriptor(), name.c_str(), flags | O_CLOEXEC));
  if (file) {
    context.oversight.permit(Access::read, file->get(), {}, shell.line());
  }
  return file;
}

Failure deleted_folder_failure() {
  return {failures::system, std::string(folder_is_deleted),
          "`cd` to a folder that exists, by its absolute path"};
}

std::string near_path_hint(Shell& shell, std::string_view path) {
  const std::size_t name_start = path.rfind('/') + 1;
  const std::string parent(path.substr(0, name_start));
  if (shell.context().folder->has_lost(path)) {
    return std::string(folder_is_deleted);
  }
  if (shell.context().oversight.is_confined()) {
    return {};
  }
  const auto folder = inspect(shell, parent.empty() ? "." : parent, O_RDONLY | O_DIRECTORY);
  if (!folder) {
    return folder.error() == ENOENT ? fmt::format("there is no folder `{}`", excerpt(parent)) : "";
  }
  // A script may miss a file of a large folder at every turn.
  constexpr off_t largest_folder_searched = off_t{64} * 1024;
  struct stat status{};
  if (::fstat(folder->get(), &status) != 0 || status.st_size > largest_folder_searched) {
    return {};
  }
  const auto entries = os::list_folder(folder->get()).value_or(std::vector<os::FolderEntry>());
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const os::FolderEntry& entry : entries) {
    names.push_back(entry.name);
  }
  const std::string_view name = path.substr(name_start);
  if (const auto near = nearest_name(name, names); near && *near != name) {
    return fmt::format("did you mean `{}`?", escape_controls(parent + std::string(*near)));
  }
  return name.contains('*') ? "a value is never expanded: `glob PATTERN` lists the matches" : "";
}

} // namespace

Failure file_failure(Shell& shell, std::string_view action, std::string_view path, int error) {
  Failure failure =
      system_failure(fmt::format("{} `{}`", action, excerpt(path, longest_quoted_path)), error);
  if (error == ENOENT && !shell.machine().would_ignore_failure()) {
    failure.diagnostic.hint = path.empty() ? "the path is empty" : near_path_hint(shell, path);
  }
  return failure;
}

os::Result<os::Descriptor> try_open_file(Shell& shell, std::string_view path, int flags) {
  const Context& context = shell.context();
  const Oversight& oversight = context.oversight;
  const std::string name = checked_path(shell, path);
  const int folder = context.folder->descriptor();
  const bool sets_mode =
      context.umask && (flags & O_CREAT) != 0 && ::faccessat(folder, name.c_str(), F_OK, 0) != 0;
  const mode_t mode = DEFFILEMODE & ~context.umask.value_or(0);
  const int all_flags = flags | O_CLOEXEC | O_NOCTTY;
  auto file = os::adopt(shell.blocking([&] {
    return oversight.is_confined() || oversight.is_audited()
               ? oversight.open(anchored_path(shell, name), all_flags, mode, shell.line())
               : ::openat(folder, name.c_str(), all_flags, mode);
  }));
  if (file && sets_mode) {
    ::fchmod(file->get(), mode);
  }
  return file;
}

os::Descriptor open_file(Shell& shell, std::string_view path, int flags) {
  auto file = try_open_file(shell, path, flags);
  if (!file) {
    const bool reads = (flags & O_ACCMODE) == O_RDONLY;
    throw file_failure(shell, reads ? "read" : "write", path, file.error());
  }
  return std::move(*file);
}

os::Result<struct stat> file_status(Shell& shell, std::string_view path, Links links) {
  struct stat status{};
  if (shell.context().oversight.is_confined()) {
    const auto file = inspect(shell, path, O_PATH | (links == Links::keep ? O_NOFOLLOW : 0));
    if (!file) {
      return std::unexpected(file.error());
    }
    ::fstat(file->get(), &status);
  } else if (::fstatat(shell.context().folder->descriptor(), checked_path(shell, path).c_str(),
                       &status, links == Links::keep ? AT_SYMLINK_NOFOLLOW : 0) != 0) {
    return os::last_error();
  }
  return status;
}

std::vector<os::FolderEntry> list_folder(Shell& shell, std::string_view path) {
  const auto folder = inspect(shell, path, O_RDONLY | O_DIRECTORY);
  auto entries = folder ? os::list_folder(folder->get()) : std::unexpected(folder.error());
  if (!entries) {
    throw file_failure(shell, "list", path, entries.error());
  }
  std::ranges::sort(*entries, {}, &os::FolderEntry::name);
  return std::move(*entries);
}

std::vector<std::string> glob(Shell& shell, std::string_view pattern) {
  auto matches = os::glob(pattern, [&](const std::string& path, int flags) {
    shell.poll();
    return inspect(shell, path, flags);
  });
  if (!matches) {
    throw file_failure(shell, "list", matches.error().path, matches.error().error);
  }
  if (matches->empty() && shell.context().folder->has_lost(pattern)) {
    throw deleted_folder_failure();
  }
  return std::move(*matches);
}

const std::string& working_path(Shell& shell) {
  const std::string& path = shell.context().folder->path();
  if (path.empty()) {
    throw deleted_folder_failure();
  }
  return path;
}

std::string home_path(const Shell& shell) {
  const std::string_view home = shell.context().variable("HOME").value_or("");
  if (home.empty()) {
    throw Failure(failures::system, "there is no home folder, as HOME is not set",
                  "set it with `export HOME PATH`, or spell the path out");
  }
  return std::string(home);
}

std::string make_temporary_folder(Shell& shell) {
  const Context& context = shell.context();
  const std::string_view chosen = context.variable("TMPDIR").value_or("");
  const std::string parent = absolute_path(shell, chosen.empty() ? "/tmp" : chosen);
  const std::string name = os::fresh_name("leat-");
  const auto folder = os::adopt(::open(parent.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (folder) {
    context.oversight.permit(Access::write, folder->get(), name, shell.line());
  }
  if (!folder || ::mkdirat(folder->get(), name.c_str(), S_IRWXU) != 0) {
    const int error = folder ? errno : folder.error();
    Failure failure = file_failure(shell, "make a temporary folder in", parent, error);
    if (error != EMFILE) {
      failure.diagnostic.hint = "set TMPDIR to a folder that can be written";
    }
    throw Failure(std::move(failure));
  }
  return (std::filesystem::path(parent) / name).string();
}

std::string absolute_path(Shell& shell, std::string_view path) {
  std::string normal =
      path.empty() || path == "." ? working_path(shell) : anchored_path(shell, path);
  if (normal.contains("/.") || normal.contains("//")) {
    normal = std::filesystem::path(normal).lexically_normal();
  }
  if (normal.size() > 1 && normal.ends_with('/')) {
    normal.pop_back();
  }
  return normal;
}

std::string resolve_path(Shell& shell, std::string_view path) {
  if (const auto status = file_status(shell, path, Links::follow); !status) {
    throw file_failure(shell, "resolve", path, status.error());
  }
  std::error_code error;
  const auto resolved = std::filesystem::canonical(anchored_path(shell, path), error);
  if (error) {
    throw file_failure(shell, "resolve", path, error.value());
  }
  return resolved.string();
}

std::shared_ptr<const Folder> open_folder(Shell& shell, std::string_view path) {
  const bool has_spelling = path.starts_with('/') || !shell.context().folder->path().empty();
  std::string spelled = has_spelling && !path.empty() ? absolute_path(shell, path) : "";
  // Looking for `.` needs the right to enter.
  const auto enter = [&](std::string_view place) {
    return inspect(shell, place.empty() ? "" : std::string(place) + "/.", O_PATH | O_DIRECTORY);
  };
  auto folder = enter(spelled);
  if (!folder && file_status(shell, path, Links::follow)) {
    // The working folder has moved or gone, or the path only makes sense through a link.
    folder = enter(path);
    std::error_code unknown;
    spelled =
        std::filesystem::read_symlink(os::descriptor_path(folder ? folder->get() : -1), unknown);
  }
  if (!folder) {
    throw file_failure(shell, "enter", path, folder.error());
  }
  return std::make_shared<Folder>(std::move(*folder), std::move(spelled));
}

os::Destination find_destination(Shell& shell, std::string_view path) {
  const Context& context = shell.context();
  auto found = os::find_destination(context.folder->descriptor(), checked_path(shell, path));
  if (!found) {
    throw file_failure(shell, "write", path, found.error());
  }
  if (!found->is_stream) {
    context.oversight.permit(Access::write, found->folder.get(), found->name, shell.line());
  }
  return std::move(*found);
}

} // namespace leat::shell
