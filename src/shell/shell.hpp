// One thread's shell: a machine, the scope that it runs in, and the buffers of its streams.
#pragma once

#include "base/source.hpp"
#include "os/waker.hpp"
#include "shell/attention.hpp"
#include "shell/output.hpp"
#include "shell/scope.hpp"
#include "shell/stop.hpp"
#include "value/failure.hpp"
#include "value/value.hpp"
#include "vm/call.hpp"
#include "vm/host.hpp"
#include "vm/machine.hpp"

#include <cerrno>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace leat::shell {

class Environment;
class Session;

/// Make, use and destroy it on one thread. For another thread, give a new one a copy of `scope()`,
/// and `share` the values that it gets. It is cheap to make, and makes one system call.
class Shell final : public vm::Host {
public:
  using Body = std::function<Value()>;

  Shell(Session& session, Scope scope, std::shared_ptr<Cancellation> cancellation = {});
  /// Flushes what it can. Call `flush` first to hear of a failure.
  ~Shell() override;

  /// The shell of a running builtin. Its line is then the one that an audit records.
  static Shell& of(const vm::Call& call);

  Session& session() const { return session_; }

  vm::Machine& machine() { return machine_; }

  // The scope.

  const Scope& scope() const { return scope_; }

  const Context& context() const { return scope_.context; }

  /// For a change that lasts, as `cd` makes. `Restore` undoes one.
  Context& change_context();

  /// Puts one field of the context back at the end of a C++ scope.
  template <typename Field>
  class Restore {
  public:
    Restore(Shell& shell, Field Context::* field)
        : shell_(shell), field_(field), saved_(shell.context().*field) {}

    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;

    ~Restore() { shell_.change_context().*field_ = std::move(saved_); }

  private:
    Shell& shell_;
    Field Context::* field_;
    Field saved_;
  };

  using Variables = std::vector<std::pair<std::string, std::string>>;

  /// Runs the body with these variables set, and then puts just those back.
  Value with_variables(const Variables& variables, const Body& body);

  /// Runs the body on other streams. Its changes to the context last.
  Value with_streams(Streams streams, const Body& body);

  /// Runs the body in another scope, and then returns to this one as it was.
  Value with_scope(Scope scope, const Body& body);

  /// Runs the body, and gives what it wrote to its output.
  Value capture(const Body& body);

  // Output. For input, see `Input`. A reference lasts for the builtin's call, blocks and all.

  Output& output() { return *output_; }

  /// Flushes the output first, so that the two stay in order. Finish with `end_message`.
  Output& errors();

  void flush();

  /// For a run that is already ending: what cannot be written is dropped.
  void flush_quietly() noexcept { flush_quietly_from(0); }

  // Stopping.

  /// Throws if the run must stop. `poll` is the cheap form, for loops that do not wait.
  void attend() override;

  /// Makes a system call that may block, until it ends with anything but `EINTR`. Every reason to
  /// stop causes that error, so any call will do, and there is no descriptor to watch. `flush`
  /// first.
  template <typename SystemCall>
  auto blocking(SystemCall system_call) {
    while (true) {
      const auto result = system_call();
      if (result >= 0 || errno != EINTR) {
        return result;
      }
      attend();
    }
  }

  /// These flush, and give way to any reason to stop.
  void wait(const os::Event& event);
  void sleep(double seconds);

  /// Runs the body here, but for no longer than this. If time runs out, its cleanups run, all that
  /// it started is ended, and there is no value.
  std::optional<Value> run_until(double seconds, const Body& body);

  /// Runs the body and then, however that ended, the cleanup.
  Value guard(const Body& body, const std::function<void()>& cleanup);

  /// While one lives, the shell has work left to do, so `exec` may not take its process away.
  class Obligation {
  public:
    explicit Obligation(Shell& shell) : shell_(shell) { ++shell_.obligations_; }

    Obligation(const Obligation&) = delete;
    Obligation& operator=(const Obligation&) = delete;

    ~Obligation() { --shell_.obligations_; }

  private:
    Shell& shell_;
  };

  bool can_be_replaced() const;

  Attention& stopping() { return stopping_; }

  /// Of the builtin or pipeline that is running, but only under an audit.
  std::uint32_t line() const { return line_; }

  void note_line(const Location& location);

  /// The failure that `try` lately turned into this error record, if any.
  std::optional<Failure> recovered_failure(const Value& record) const;

  // The rest of what a machine needs.

  Value primitive(program::Primitive primitive, vm::Call& call) override;
  Value pipeline(const program::PipelinePlan& plan, vm::Call& call) override;
  vm::Checkpoint checkpoint() override;
  void rewind(vm::Checkpoint checkpoint) override;
  void remember(Failure failure) override;
  std::shared_ptr<const vm::Context> save_context() override;
  Value run_in_context(const vm::Context& context, const Body& clause) override;

  /// It lasts until the context next changes.
  Environment& environment();

private:
  class StreamChange;

  Output& output_for(const std::shared_ptr<Sink>& sink);
  void flush_all_but(const Output* kept);
  void flush_quietly_from(std::size_t first_output) noexcept;

  std::atomic<int> flag_ = 0;
  Session& session_;
  Scope scope_;
  Attention stopping_;
  /// One for each sink that this scope or an enclosing one writes to.
  std::vector<std::unique_ptr<Output>> outputs_;
  Output* output_ = nullptr;
  std::unique_ptr<Environment> environment_;
  std::vector<Failure> recovered_;
  std::uint64_t context_changes_ = 0;
  std::uint32_t obligations_ = 0;
  std::uint32_t line_ = 0;
  vm::Machine machine_;
};

} // namespace leat::shell
