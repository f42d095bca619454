// Listing and removing folders, and making files and folders that nobody else knows of.
#pragma once

#include "os/descriptor.hpp"

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace leat::os {

struct FolderEntry {
  enum class Type : std::uint8_t { folder, link, other };

  std::string name;
  Type type = Type::other;
};

/// The entries but `.` and `..`, in no order. The folder is open for reading.
Result<std::vector<FolderEntry>> list_folder(int folder);

/// Removes a file, or a folder with all that it holds, read-only or not. It follows no link.
Result<void> remove_tree(const std::string& path);

/// Makes whichever folders are missing on the way to a file, for this user alone.
void make_private_folders(const std::string& path);

/// A name that starts with the prefix, and that nobody can guess.
std::string fresh_name(std::string_view prefix);

/// A file without a name, open for reading and writing, on the file system of `folder`.
Result<Descriptor> unnamed_file(int folder, mode_t mode = 0600);

/// The same, in the temporary folder of this process's environment.
Result<Descriptor> scratch_file();

} // namespace leat::os
