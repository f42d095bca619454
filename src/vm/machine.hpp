// The machine that runs compiled code. Each thread that runs leat has its own.
//
// `recover` catches only `Failure`, into which the machine turns a `std::bad_alloc`. Any other
// exception passes through, releasing every register and expiring every capability on its way, and
// leaves the machine ready to run again.
#pragma once

#include "value/failure.hpp"
#include "value/value.hpp"
#include "vm/host.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace leat::vm {

struct Instruction;
struct State;

/// Calls nest this deep, and then fail.
inline constexpr std::size_t deepest_calls = 1'000'000;

/// Of those, so many may come from C++. Each takes native stack, which is slow to unwind.
inline constexpr std::size_t deepest_activations = 100'000;

/// A `ctl` clause on its way to its `handle`. Cleanups run for it, and nothing else may stop it. If
/// it ends a stage or a worker, throw it again on the thread that waits: its values are shared.
struct Abort {
  Value capability;
  Value result;
};

class Machine {
public:
  /// Cheap, and does not touch the host. A machine runs on one thread only. Builtins and the host
  /// can count on 256 KiB of native stack at any depth of calls.
  explicit Machine(Host& host);
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  Host& host() const { return host_; }

  /// Runs the result of `compile` on a value for each of the unit's inputs, which are moved from.
  Value run(const Value& entry, std::span<Value> inputs = {}) { return call(entry, inputs); }

  /// Applies a block to fewer or more arguments than it has parameters, or just as many. They are
  /// moved from. Builtins and the host may call this while the machine is calling them.
  Value call(const Value& function, std::span<Value> arguments);

  /// The same for arguments at hand. With none it passes `()`, to run a block without parameters.
  template <typename... Arguments>
  [[gnu::always_inline]] Value apply(const Value& function, Arguments&&... values) {
    constexpr std::size_t count = sizeof...(values) == 0 ? 1 : sizeof...(values);
    std::array<Value, count> arguments{Value(std::forward<Arguments>(values))...};
    return call(function, arguments);
  }

  /// Applies a block to each argument in turn, for less than `apply` would cost.
  void apply_each(const Value& function, std::span<const Value> arguments,
                  std::span<Value> results);

  /// Runs a block, and drops its result or its failure, for less than catching that would cost.
  void apply_ignoring_failure(const Value& block);

  /// Whether a failure now would go to a fallback that never sees it, and so needs no hint.
  bool would_ignore_failure() const;

  /// See `Call::fail`.
  void set_failure(Failure failure);

private:
  Value activate(const Value& function, std::span<Value> arguments, const Instruction& after);

  Host& host_;
  std::unique_ptr<State> state_;
};

/// The record that `try` gives its handler: `[status, message, cmd, line]`.
Value error_record(const Failure& failure);

} // namespace leat::vm
