#include "shell/pipeline/short_writer.hpp"

#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"

#include <fcntl.h>

#include <algorithm>
#include <climits>

namespace leat::shell {
namespace {

/// Keeps what a pipe of the usual size could hold, and stops a writer that has more.
class ShortSink final : public Sink {
public:
  void append(std::string_view bytes, Shell* /*shell*/) override {
    if (has_overflowed || text.size() + bytes.size() > Output::capacity) {
      has_overflowed = true;
      throw OutputClosed{};
    }
    text += bytes;
  }

  std::string text;
  bool has_overflowed = false;
};

/// Looks for code that cannot wait, loop or change anything, so that it is safe to run twice.
class WriterSearch {
public:
  WriterSearch(const program::Program& program, const program::BuiltinCatalog& builtins)
      : program_(program), builtins_(builtins) {}

  bool only_writes(program::NodeId node) {
    return nodes_left_-- > 0 && is_harmless(program_.nodes[node]) &&
           std::ranges::all_of(program_.operands(node),
                               [this](program::NodeId operand) { return only_writes(operand); });
  }

private:
  bool is_harmless(const program::Node& node) const {
    using enum program::Op;
    switch (node.op) {
    case builtin:
      return is_encoder(builtins_.signature(program::BuiltinId(node.datum)));
    case constant:
    case read:
    case bind:
    case sequence:
    case concatenate:
    case list:
    case words:
    case object:
    case entry:
    case spread:
    case variant:
    case field:
    case element:
    case lookup:
    case add:
    case subtract:
    case multiply:
    case divide:
    case floor_divide:
    case modulo:
    case negate:
      return true;
    default:
      return false;
    }
  }

  static bool is_encoder(const program::BuiltinSignature& builtin) {
    return builtin.name == "echo" ||
           (builtin.name.starts_with("to-") && builtin.type.ends_with("F[none,bytes] Unit"));
  }

  const program::Program& program_;
  const program::BuiltinCatalog& builtins_;
  int nodes_left_ = 256;
};

bool only_writes(const Shell& shell, const StageRequest& request) {
  if (!request.block.is(ValueKind::closure) || !request.redirections.empty() ||
      !request.variables.empty()) {
    return false;
  }
  const vm::ClosureParts block = vm::closure_parts(request.block);
  const program::Program& program = block.code.unit()->program;
  return WriterSearch(program, shell.session().builtins())
      .only_writes(program.functions[block.function].body);
}

/// The kernel gives small pipes to a user who has very many.
bool has_room(int pipe, std::size_t size) {
  return size <= PIPE_BUF || std::cmp_less_equal(size, ::fcntl(pipe, F_GETPIPE_SZ));
}

} // namespace

bool run_if_short_writer(Shell& shell, const Stage& stage) {
  if (!only_writes(shell, stage.request)) {
    return false;
  }
  const auto written = std::make_shared<ShortSink>();
  try {
    shell.with_streams({stage.streams.input, written, stage.streams.errors},
                       [&] { return shell.machine().apply(stage.request.block); });
  } catch (const OutputClosed&) {
    return false;
  } catch (const Failure&) {
    return false;
  }
  if (written->has_overflowed || !has_room(stage.edge.sink->descriptor(), written->text.size())) {
    return false;
  }
  stage.edge.sink->append(written->text, &shell);
  return true;
}

} // namespace leat::shell
