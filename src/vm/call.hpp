// What a builtin, a primitive or a pipeline gets when the machine reaches its node.
#pragma once

#include "base/source.hpp"
#include "program/source_index.hpp"
#include "value/value.hpp"
#include "vm/code.hpp"
#include "vm/machine.hpp"

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace leat::vm {

/// The arguments belong to the call, and stay in place until it returns, even while it runs blocks.
/// Move one out with `take` to change it in place.
class Call {
public:
  Call(Machine& machine, const Code& code, program::NodeId node, std::span<Value> arguments)
      : machine_(machine), code_(code), node_(node), arguments_(arguments) {}

  std::span<Value> arguments() const { return arguments_; }

  Value& operator[](std::size_t position) const {
    assert(position < arguments_.size());
    return arguments_[position];
  }

  Value take(std::size_t position) const { return std::move((*this)[position]); }

  std::string_view text(std::size_t position) const { return (*this)[position].as_text(); }

  std::int64_t integer(std::size_t position) const { return (*this)[position].as_int(); }

  /// Calls a block, cheaply enough to do so for each element. With no arguments it passes `()`.
  template <typename... Arguments>
  Value apply(const Value& function, Arguments&&... values) const {
    return machine_.apply(function, std::forward<Arguments>(values)...);
  }

  /// For a builtin to return. It means the same as throwing the failure, and where a script often
  /// recovers, as from `int` of a cell, it is several times faster.
  [[nodiscard]] Value fail(Failure failure) const {
    machine_.set_failure(std::move(failure));
    return {};
  }

  Machine& machine() const { return machine_; }

  Host& host() const { return machine_.host(); }

  const Code& code() const { return code_; }

  const program::CheckedUnit& unit() const { return *code_.unit(); }

  program::NodeId node() const { return node_; }

  /// Of a door.
  program::SiteId site_id() const { return unit().program.nodes[node_].site; }

  const program::Site& site() const { return unit().program.sites[site_id()]; }

  Location location() const { return code_.locate(node_); }

  /// Where one of the node's operands was written.
  Location location(std::size_t operand) const {
    return code_.locate(unit().program.operands(node_)[operand]);
  }

private:
  Machine& machine_;
  const Code& code_;
  program::NodeId node_;
  std::span<Value> arguments_;
};

} // namespace leat::vm
