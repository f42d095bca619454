// Carries what programs write to sinks that have no descriptor.
#pragma once

#include "os/descriptor.hpp"
#include "shell/streams.hpp"

#include <memory>
#include <vector>

namespace leat::shell {

/// The pipe for one such sink.
class Drain {
public:
  explicit Drain(std::shared_ptr<Sink> sink);

  const Sink& sink() const { return *sink_; }

  /// Close it once the programs have started.
  os::Descriptor& write_end() { return pipe_.write_end; }

  /// -1 once every writer has gone.
  int read_end() const { return pipe_.read_end.get(); }

  /// Makes one read, which blocks unless `read_end` is readable, and gives the bytes to the sink.
  void pump();

  /// Whether its end must be waited for, even after the programs have ended. Only a capture's must:
  /// held output stands for a terminal or a file, which a daemon may keep open.
  bool must_reach_end() const;

  /// Leaves what is still written to a thread that drops it, so that the writer comes to no harm.
  void let_go();

private:
  std::shared_ptr<Sink> sink_;
  os::Pipe pipe_;
};

/// The descriptor through which a program writes to the sink: its own, or that of one of the
/// drains, which is added if it is missing.
int descriptor_for(const std::shared_ptr<Sink>& sink, std::vector<Drain>& drains);

/// Comes once the programs have started.
void close_write_ends(std::vector<Drain>& drains);

} // namespace leat::shell
