// The parts of a running pipeline.
#pragma once

#include "base/source.hpp"
#include "os/waker.hpp"
#include "program/pipeline_plan.hpp"
#include "shell/child.hpp"
#include "shell/handlers.hpp"
#include "shell/pipeline/pending_file.hpp"
#include "shell/streams.hpp"
#include "value/value.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace leat::shell {

struct Redirection {
  program::Redirect kind;
  Value operand;
  Location location;
};

/// A stage as it was written, with its operands evaluated.
struct StageRequest {
  program::StageKind kind = program::StageKind::command;
  std::vector<std::string> words;
  Value block;
  std::vector<std::pair<std::string, std::string>> variables;
  std::vector<Redirection> redirections;
  Location location;
};

/// The pipe that a stage writes to. The shell keeps its read end open until the stage has ended, so
/// that the stage never meets a broken pipe: an exit status could not tell that from a failure.
struct Edge {
  os::Descriptor read_end;
  std::shared_ptr<DescriptorSink> sink;
  /// The reader has finished, and what it left unread is gone, so any more bytes are late.
  bool is_watched = false;
};

struct Stage {
  StageRequest request;
  std::optional<HandlerMatch> handler;
  Streams streams;
  std::optional<PendingFile> pending_file;
  /// Of every stage but the last.
  Edge edge;

  /// Of a program, once it has started.
  std::optional<Child> child;

  /// Of a stage written in leat, under the monitor's mutex: stops it, while it runs.
  std::function<void()> stop;
  bool has_returned = false;

  /// Once this is set, the monitor has settled the two fields below.
  os::Event settled;
  std::exception_ptr ending;
  /// It was stopped for writing after its reader had finished, which is no failure.
  bool was_cut_off = false;

  bool is_written_in_leat() const {
    return request.kind == program::StageKind::block || handler.has_value();
  }
};

} // namespace leat::shell
