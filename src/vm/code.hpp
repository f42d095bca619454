// A checked unit, compiled. It lives for as long as any closure of it does.
#pragma once

#include "base/source.hpp"
#include "program/source_index.hpp"
#include "value/value.hpp"
#include "vm/builtin.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace leat::vm {

struct Bytecode;

/// Compiles a unit, and gives the closure of its entry function, for `Machine::run`. With
/// `optimise` false, no instruction is typed or fused. The table must outlive the code.
Value compile(std::shared_ptr<const program::CheckedUnit> unit, const BuiltinTable& builtins,
              bool optimise = true);

/// Immutable. Sharing any of its closures shares it, and only then may other threads use it.
class Code final : public External {
public:
  Code(std::shared_ptr<const program::CheckedUnit> unit, const BuiltinTable& builtins,
       bool optimise);
  ~Code() override;

  const std::shared_ptr<const program::CheckedUnit>& unit() const { return unit_; }

  /// No other unit in this process has had it.
  std::uint64_t id() const { return id_; }

  bool optimised() const { return optimised_; }

  const BuiltinTable& builtins() const { return builtins_; }

  const Bytecode& bytecode() const { return *bytecode_; }

  Location locate(program::NodeId node) const;

  /// The closure of the entry function. Holding it keeps the code alive.
  Value entry() const;

  /// Whether the function can be a value. One that was inlined cannot.
  bool has_closure(program::FunctionId function) const;

  /// Makes a closure from a value for each of the function's `captures`. They are moved from.
  Value close(program::FunctionId function, std::span<Value> captures) const;

  void share_contents() override;

private:
  std::shared_ptr<const program::CheckedUnit> unit_;
  const BuiltinTable& builtins_;
  std::uint64_t id_;
  bool optimised_;
  std::unique_ptr<Bytecode> bytecode_;
};

} // namespace leat::vm
