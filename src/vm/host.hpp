// All that a machine needs from the world outside it. Each machine has a host of its own.
#pragma once

#include "program/program.hpp"
#include "value/failure.hpp"
#include "value/value.hpp"

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

namespace leat::vm {

class Call;

/// The streams, folder, environment and grant at a `handle`. Any thread may enter it.
class Context {
public:
  virtual ~Context() = default;
};

/// How far the output had got when a `recover` began. Only the host gives it a meaning.
struct Checkpoint {
  std::uint64_t position = 0;
};

class Host {
public:
  /// While the flag is not 0, the machine calls `attend` at each call and backward jump. A signal
  /// handler or another thread may set it, and several hosts may watch one flag.
  explicit Host(const std::atomic<int>& attention) : attention_(attention) {}

  virtual ~Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// The call's arguments are the node's operands, here and in `pipeline`.
  virtual Value primitive(program::Primitive primitive, Call& call) = 0;
  virtual Value pipeline(const program::PipelinePlan& plan, Call& call) = 0;

  /// Throws, to interrupt or cancel the run, or returns to let it go on.
  virtual void attend() = 0;

  /// Taken before the body of each `recover`, so it must be cheap. Nothing is called if the body
  /// succeeds; if it fails, `rewind` is, before the handler.
  virtual Checkpoint checkpoint() = 0;
  virtual void rewind(Checkpoint checkpoint) = 0;

  /// Gets each failure whose error record goes to a handler, which may raise it again.
  virtual void remember(Failure failure) = 0;

  /// Called as each `handle` begins. It should make its result the current context.
  virtual std::shared_ptr<const Context> save_context() = 0;

  /// Runs a clause in the context of its `handle`, when that is not the current one.
  virtual Value run_in_context(const Context& context, const std::function<Value()>& clause) = 0;

  /// The saved context that is in force, or null. The host clears it whenever a stream, the folder,
  /// the environment or the grant changes, and should put it back when the change is undone.
  const Context* current_context() const { return current_context_; }

  void set_current_context(const Context* context) { current_context_ = context; }

  const std::atomic<int>& attention() const { return attention_; }

  /// For a builtin that may work for long without calling a block.
  void poll() {
    if (attention_.load(std::memory_order_relaxed) != 0) {
      attend();
    }
  }

private:
  const std::atomic<int>& attention_;
  const Context* current_context_ = nullptr;
};

} // namespace leat::vm
