// The file behind a `>`, which changes only if the whole pipeline succeeds.
#pragma once

#include "base/source.hpp"
#include "os/replacement.hpp"

#include <string>

namespace leat::shell {

class Shell;

class PendingFile {
public:
  PendingFile(Shell& shell, os::Destination destination, Location location);

  int descriptor() const { return replacement_.descriptor(); }

  void commit(Shell& shell);

  /// Leaves the old file, and keeps any output beside it. Gives what to add to the error about
  /// that.
  std::string give_up(Shell& shell);

private:
  void record_write(Shell& shell, const std::string& path) const;

  os::Replacement replacement_;
  Location location_;
  double start_time_ = 0;
};

} // namespace leat::shell
