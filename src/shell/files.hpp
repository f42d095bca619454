// Every file that the shell touches on a script's behalf, it touches through here: relative to the
// scope's folder, with its umask, and under its grant and audit. A denial is always thrown.
#pragma once

#include "os/descriptor.hpp"
#include "os/folder.hpp"
#include "os/replacement.hpp"
#include "shell/system.hpp"
#include "value/failure.hpp"

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

class Folder;
class Shell;

/// Takes the flags of `open`.
os::Result<os::Descriptor> try_open_file(Shell& shell, std::string_view path, int flags);
os::Descriptor open_file(Shell& shell, std::string_view path, int flags);

enum class Links : std::uint8_t { follow, keep };

os::Result<struct stat> file_status(Shell& shell, std::string_view path, Links links);

/// Sorted by name.
std::vector<os::FolderEntry> list_folder(Shell& shell, std::string_view path);

/// Sorted, and maybe none. See os/glob.hpp for the patterns.
std::vector<std::string> glob(Shell& shell, std::string_view pattern);

/// The scope's folder. It is a failure if that has no path.
const std::string& working_path(Shell& shell);

/// `~`. It is a failure if `HOME` is not set.
std::string home_path(const Shell& shell);

/// A new folder in the scope's temporary folder, that only this user may enter. Gives its path.
std::string make_temporary_folder(Shell& shell);

/// From the scope's folder, with `.` and `..` worked out by spelling alone.
std::string absolute_path(Shell& shell, std::string_view path);

/// The absolute path, without links, of something that exists.
std::string resolve_path(Shell& shell, std::string_view path);

/// A folder to work in. As in any shell, `..` undoes the last step, even one through a link.
std::shared_ptr<const Folder> open_folder(Shell& shell, std::string_view path);

/// Where `>` to this path would write.
os::Destination find_destination(Shell& shell, std::string_view path);

/// Says `cannot ACTION PATH: REASON`, and suggests a near name if the path is missing.
Failure file_failure(Shell& shell, std::string_view action, std::string_view path, int error);

} // namespace leat::shell
