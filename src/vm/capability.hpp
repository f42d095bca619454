// A capability: the clauses and the parameter of one run of one `handle`.
#pragma once

#include "value/value.hpp"
#include "vm/host.hpp"

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace leat::vm {

class Machine;

/// Its locks are taken only once it is shared with another thread.
class Capability final : public External {
public:
  /// The parts are the effect's label, the parameter and then the clauses. They are moved from.
  Capability(std::span<Value> parts, std::shared_ptr<const Context> context);

  static Capability& of(const Value& value) { return *value.object<Capability>(); }

  /// Whether a clause can be called like any block.
  bool is_at_home(const Host& host) const {
    return !is_shared() && !expired_ && context_.get() == host.current_context();
  }

  /// Only if it is at home.
  const Value& clause(std::size_t operation) const { return clauses_[operation]; }

  /// Runs a clause from any context and any thread.
  Value perform(Machine& machine, std::size_t operation, std::span<Value> arguments);

  Value parameter();
  void set_parameter(Value value);

  /// Lets the next parameter be built in place from this one. Another thread might see the gap.
  void release_parameter() {
    if (!is_shared()) {
      parameter_ = Value();
      lacks_parameter_ = true;
    }
  }

  /// Lets go of all that it holds, which may include the capability itself.
  void expire();

  /// Fails if it has expired.
  void check_alive();

  void share_contents() override;

private:
  std::unique_lock<std::mutex> lock_fields();
  std::unique_lock<std::mutex> lock_living_fields();

  bool expired_ = false;
  /// It stays so if memory runs out while the next one is built.
  bool lacks_parameter_ = false;
  std::shared_ptr<const Context> context_;
  std::vector<Value> clauses_;
  Value label_;
  Value parameter_;
  std::mutex fields_mutex_;
  /// Held throughout a clause that may replace the parameter, so that it does so atomically.
  std::recursive_timed_mutex update_mutex_;
};

} // namespace leat::vm
