// What code running in parallel writes to its output and its errors, kept in order for later.
#pragma once

#include "shell/streams.hpp"

#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace leat::shell {

class Shell;

class HeldOutput : public std::enable_shared_from_this<HeldOutput> {
public:
  /// Streams that lead here, with empty input. When `merged`, errors count as output.
  Streams streams(bool merged);

  std::uint64_t size() const;

  /// Writes a part to the shell's two streams, and gives whether it ended with a line end.
  bool replay(Shell& shell, std::uint64_t from, std::uint64_t below);

private:
  class Inlet;

  /// Bytes of one stream, from where the run before it ends.
  struct Run {
    std::uint64_t end = 0;
    bool is_errors = false;
  };

  void append(std::string_view bytes, bool is_errors, Shell* shell);
  Run run_at(std::uint64_t position) const;

  mutable std::mutex mutex_;
  HeldSink bytes_;
  std::vector<Run> runs_;
};

} // namespace leat::shell
