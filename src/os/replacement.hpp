// Replaces a file's content all at once, or not at all.
#pragma once

#include "os/descriptor.hpp"

#include <sys/stat.h>

#include <optional>
#include <string>

namespace leat::os {

/// The folder and name that a path leads to, once its links are followed.
struct Destination {
  Descriptor folder;
  std::string name;
  /// For messages.
  std::string path;
  /// Of the file that is there now.
  std::optional<struct stat> status;
  /// A device, a pipe or a file of the kernel's: it can be written, but not replaced.
  bool is_stream = false;
};

Result<Destination> find_destination(int folder, std::string path);

/// The new content waits in a file without a name, so a kill at any moment leaves nothing behind.
class Replacement {
public:
  /// A new file gets `mode`, or without one, what the process's umask leaves.
  static Result<Replacement> begin(Destination destination, std::optional<mode_t> mode);

  int descriptor() const { return content_.get(); }

  const Destination& destination() const { return destination_; }

  /// Renames the content into place. Where that would lose the old file's owner or other names, or
  /// the folder may not be changed, it is copied over the old file instead.
  Result<void> commit();

  /// Leaves the old file, and puts any content beside it. Gives whether there was some.
  Result<bool> keep_partial();

  static constexpr std::string_view partial_suffix = ".partial";

private:
  Replacement(Destination destination, Descriptor content)
      : destination_(std::move(destination)), content_(std::move(content)) {}

  bool take_on_attributes(int file) const;
  bool link_as(const std::string& name) const;
  Result<void> publish(const std::string& name) const;
  Result<void> copy_to_new_file(const std::string& name) const;
  Result<void> overwrite() const;

  Destination destination_;
  Descriptor content_;
};

} // namespace leat::os
