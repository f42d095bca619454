// Asking about files, and working on paths as text.
#include "shell/files.hpp"

#include "library/library.hpp"
#include "shell/shell.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <string>

namespace leat::library {
namespace {

std::string_view without_final_slashes(std::string_view path) {
  const std::size_t last = path.find_last_not_of('/');
  return path.substr(0, last == std::string_view::npos ? 1 : last + 1);
}

std::string_view name_in_path(std::string_view path) {
  path = without_final_slashes(path);
  return path == "/" ? path : path.substr(path.rfind('/') + 1);
}

/// Where the dot before a name's extension stands, or the name's size. A leading dot is not one.
std::size_t extension_dot(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot > name.find_first_not_of('.');
  return has_extension ? dot : name.size();
}

Value path_name(vm::Call& call) {
  return Value::string(name_in_path(call.text(0)));
}

Value path_parent(vm::Call& call) {
  const std::string_view path = without_final_slashes(call.text(0));
  const std::size_t slash = path.rfind('/');
  return Value::string(
      slash == std::string_view::npos ? "." : without_final_slashes(path.substr(0, slash + 1)));
}

Value path_stem(vm::Call& call) {
  const std::string_view name = name_in_path(call.text(0));
  return Value::string(name.substr(0, extension_dot(name)));
}

Value path_extension(vm::Call& call) {
  const std::string_view name = name_in_path(call.text(0));
  const std::size_t dot = extension_dot(name);
  return Value::string(dot == name.size() ? "" : name.substr(dot + 1));
}

Value make_absolute(vm::Call& call) {
  return Value::string(shell::absolute_path(shell::Shell::of(call), call.text(0)));
}

Value resolve_links(vm::Call& call) {
  return Value::string(shell::resolve_path(shell::Shell::of(call), call.text(0)));
}

Value matching_paths(vm::Call& call) {
  Value paths = Value::empty_list();
  for (const std::string& path : shell::glob(shell::Shell::of(call), call.text(0))) {
    push_back(paths, Value::string(path));
  }
  return paths;
}

/// The `S_IFMT` bits, or 0 if there is nothing at the path. Not being able to tell is a failure.
mode_t file_type(const vm::Call& call, shell::Links links) {
  shell::Shell& shell = shell::Shell::of(call);
  const auto status = shell::file_status(shell, call.text(0), links);
  if (status) {
    return status->st_mode & S_IFMT;
  }
  const int error = status.error();
  if (error != ENOENT && error != ENOTDIR && error != ELOOP && error != ENAMETOOLONG) {
    throw shell::file_failure(shell, "look for", call.text(0), error);
  }
  return 0;
}

Value path_exists(vm::Call& call) {
  return Value::boolean(file_type(call, shell::Links::follow) != 0);
}

Value path_is_file(vm::Call& call) {
  return Value::boolean(file_type(call, shell::Links::follow) == S_IFREG);
}

Value path_is_folder(vm::Call& call) {
  return Value::boolean(file_type(call, shell::Links::follow) == S_IFDIR);
}

Value path_is_link(vm::Call& call) {
  return Value::boolean(file_type(call, shell::Links::keep) == S_IFLNK);
}

std::string_view file_type_name(mode_t mode) {
  switch (mode & S_IFMT) {
  case S_IFREG:
    return "file";
  case S_IFDIR:
    return "dir";
  case S_IFLNK:
    return "link";
  default:
    return "other";
  }
}

Value file_record(std::string_view path, const struct stat& status) {
  static const Keys file_keys =
      Keys{"path", "name", "type", "size", "modified", "mode", "owner"}.interned();
  const double modified = static_cast<double>(status.st_mtim.tv_sec) +
                          (static_cast<double>(status.st_mtim.tv_nsec) / 1e9);
  std::array fields{Value::string(path),
                    Value::string(name_in_path(path)),
                    Value::string(file_type_name(status.st_mode)),
                    Value::integer(status.st_size),
                    Value::floating(modified),
                    Value::string(fmt::format("{:03o}", status.st_mode & ALLPERMS)),
                    Value::integer(status.st_uid)};
  return file_keys.make_record(fields);
}

Value file_info(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  const auto status = shell::file_status(shell, call.text(0), shell::Links::keep);
  if (!status) {
    throw shell::file_failure(shell, "inspect", call.text(0), status.error());
  }
  return file_record(call.text(0), *status);
}

/// A file that goes between the listing and the look at it is left out.
Value list_files(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  const std::string_view folder = call.text(0);
  const std::string prefix = std::string(folder) + (folder.ends_with('/') ? "" : "/");
  Value files = Value::empty_list();
  for (const os::FolderEntry& entry : shell::list_folder(shell, folder)) {
    shell.poll();
    // A path that starts with `-` would be an option to a program.
    const bool is_bare = folder == "." && !entry.name.starts_with('-');
    const std::string path = is_bare ? entry.name : prefix + entry.name;
    if (const auto status = shell::file_status(shell, path, shell::Links::keep)) {
      push_back(files, file_record(path, *status));
    } else if (status.error() != ENOENT) {
      throw shell::file_failure(shell, "inspect", path, status.error());
    }
  }
  return files;
}

constexpr auto file_entries = std::to_array<vm::Builtin>({
    {.signature = {"glob", "String -> [String]"},
     .summary = "Gives the sorted paths, maybe none, that match a pattern of `*`, `**`, `?` and "
                "`[a-z]`.",
     .example = "touch b.log a.log c.txt\nglob '*.log' | to-json",
     .output = "[\"a.log\",\"b.log\"]\n",
     .body = matching_paths},
    {.signature = {"exists", "String -> Bool"},
     .summary =
         "Says whether the path leads to anything; it fails where it is not allowed to look.",
     .example = "echo !{exists .} !{exists missing.txt}",
     .output = "true false\n",
     .body = path_exists},
    {.signature = {"is-file", "String -> Bool"},
     .summary = "Says whether the path leads to a regular file.",
     .example = "touch notes.txt\nif is-file notes.txt { echo found }",
     .output = "found\n",
     .body = path_is_file},
    {.signature = {"is-dir", "String -> Bool"},
     .summary = "Says whether the path leads to a folder.",
     .example = "echo !{is-dir /}",
     .output = "true\n",
     .body = path_is_folder},
    {.signature = {"is-link", "String -> Bool"},
     .summary = "Says whether the path is a symbolic link, even one that leads nowhere.",
     .example = "ln -s nowhere latest\necho !{is-link latest} !{exists latest}",
     .output = "true false\n",
     .body = path_is_link},
    {.signature = {"file-info", "String -> [path: String, name: String, type: String, size: Int, "
                                "modified: Float, mode: String, owner: Int]"},
     .summary = "Describes a file without following a link; its `type` is `file`, `dir`, `link` or "
                "`other`.",
     .example = "echo hello > notes.txt\nlet info = file-info notes.txt\n"
                "echo $info[type] $info[size]",
     .output = "file 6\n",
     .body = file_info},
    {.signature = {"list-dir", "String -> [[path: String, name: String, type: String, size: Int, "
                               "modified: Float, mode: String, owner: Int]]"},
     .summary = "Gives the `file-info` of all that a folder holds, dot files too, sorted by name.",
     .example = "mkdir -p site/css\ntouch site/index.html\n"
                "for !{list-dir site} { |f| echo $f[type] $f[path] }",
     .output = "dir site/css\nfile site/index.html\n",
     .body = list_files},
    {.signature = {"path-name", "String -> String"},
     .summary = "Gives the last part of a path, as `basename` does.",
     .example = "echo !{path-name /var/log/app.log}",
     .output = "app.log\n",
     .body = path_name},
    {.signature = {"path-parent", "String -> String"},
     .summary = "Gives a path without its last part, as `dirname` does.",
     .example = "echo !{path-parent /var/log/app.log} !{path-parent app.log}",
     .output = "/var/log .\n",
     .body = path_parent},
    {.signature = {"path-stem", "String -> String"},
     .summary = "Gives the last part of a path, without its last extension.",
     .example = "echo !{path-stem backups/db.tar.gz}",
     .output = "db.tar\n",
     .body = path_stem},
    {.signature = {"path-extension", "String -> String"},
     .summary = "Gives a path's last extension without its dot, or empty text.",
     .example = "echo !{path-extension backups/db.tar.gz}",
     .output = "gz\n",
     .body = path_extension},
    {.signature = {"absolute-path", "String -> String"},
     .summary = "Gives a path from the root, with `.` and `..` worked out by spelling alone.",
     .example = "within [dir: '/usr'] { echo !{absolute-path lib/../share} }",
     .output = "/usr/share\n",
     .body = make_absolute},
    {.signature = {"resolve-path", "String -> String"},
     .summary = "Gives the absolute path, without links, of something that exists.",
     .example = "ln -s /dev/null sink\necho !{resolve-path sink}",
     .output = "/dev/null\n",
     .body = resolve_links},
});

} // namespace

std::span<const vm::Builtin> files_builtins() {
  return file_entries;
}

} // namespace leat::library
