// The compiler from a checked program to bytecode: one pass over each function, on its own.
//
// Code writes its target register last of all, so a loop's result can go straight to the register
// that the loop's body reads. Only a target on top of the frame may be used along the way.
#pragma once

#include "program/program.hpp"
#include "vm/bytecode.hpp"
#include "vm/code.hpp"
#include "vm/compiler/assembler.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace leat::vm {

class Compiler {
public:
  Compiler(Code& code, Bytecode& bytecode);

  void compile_program();

private:
  using NodeId = program::NodeId;
  using Nodes = std::span<const NodeId>;

  /// Where a node's value goes.
  struct Target {
    /// An `unpacked` value is a variant: its payload goes to the place, and its tag to the next.
    enum class Kind : std::uint8_t { stored, returned, dropped, unpacked };

    Kind kind = Kind::stored;
    Register place;
  };

  struct Operand {
    Register place;
    /// Nothing needs the register's value afterwards.
    bool may_be_taken = false;
  };

  /// Where the function in hand finds a binding.
  struct Home {
    /// The other members count only if this is the function in hand.
    program::FunctionId owner;
    bool is_capture = false;
    Register place;
    std::uint32_t capture = 0;
    /// The function that has the binding as its `self`.
    program::FunctionId function;
    /// Its one read is the list of a loop.
    bool only_feeds_loop = false;
    /// It is a `range` that is never built: `place` and the next register hold its bounds.
    bool holds_bounds = false;
  };

  /// The values that `fill_registers` treats in their own way.
  struct Exceptions {
    /// A read that is left in its binding's register.
    NodeId left_in_place;
    /// A last value that is a `range`: its two bounds take its place.
    NodeId counted_range;
  };

  // compiler.cpp: functions, targets, operands and bindings.
  void compile_function(program::FunctionId id);
  void link_calls();
  void compile(NodeId id, Target target);
  void compile_node(NodeId id, Target target);
  void compile_value(NodeId id, Register place);
  void store(NodeId id, Register place);
  void deliver(Operand value, Target target);
  void transfer(Operand value, Register place);
  void load(Value literal, Register place);
  Register allocate_for(NodeId id);
  Operand operand(NodeId id);
  std::pair<Operand, Operand> operand_pair(NodeId left, NodeId right);
  Register fill_registers(Nodes values, Exceptions exceptions = {});
  void bind(program::BindingId binding, Register place);
  std::optional<Register> local_register(NodeId id) const;
  void load_binding(program::BindingId binding, Register place);
  Value constant(program::ConstantId id) const;
  std::optional<Value> literal_of(NodeId id) const;

  // control.cpp
  void compile_sequence(Nodes statements, Target target);
  void compile_arm(NodeId id, Target target, ForwardLabel& end);
  void compile_branch(Nodes operands, Target target);
  void compile_match(NodeId id, Target target);
  void compile_lookup(NodeId id, Target target);
  Operand try_path(NodeId path, std::uint32_t steps, ForwardLabel& absent);
  void compile_recover(NodeId id, Target target);
  void compile_handle(NodeId id, Target target);
  void compile_guarded(NodeId body, Target target, ForwardLabel& end);

  // operators.cpp
  void compile_arithmetic(NodeId id, Register place);
  void compile_truth(NodeId id, Register place);
  void jump_if(NodeId condition, bool truth, ForwardLabel& target);
  void jump_if_branch(Nodes operands, bool truth, ForwardLabel& target);
  void jump_if_comparison(NodeId id, bool truth, ForwardLabel& target);

  // calls.cpp
  void compile_closure(program::FunctionId id, Register place);
  void compile_bind(NodeId id);
  void compile_group(Nodes closures);
  const program::Function* inlined_function(NodeId id) const;
  program::FunctionId known_callee(Nodes operands) const;
  void compile_apply(NodeId id, Target target);
  Register fill_window(Nodes operands, bool needs_function);
  std::uint16_t unchanged_parameters(Nodes arguments) const;
  void compile_known_call(NodeId id, program::FunctionId callee, Target target);
  void compile_outside_call(NodeId id, Register place);
  void compile_effect(NodeId id, Register place);

  // loops.cpp
  struct LoopRegisters;
  void find_loop_sources();
  bool is_range(NodeId id) const;
  void load_bounds(NodeId range);
  void compile_loop(NodeId id, Target target);
  void compile_list_loop(NodeId id, Target target);
  void start_result(NodeId id, const LoopRegisters& loop);
  void compile_turn(NodeId id, const LoopRegisters& loop);
  void jump_by_answer(NodeId id, const LoopRegisters& loop, bool answer, ForwardLabel& target);
  void compile_search_turn(NodeId id, const LoopRegisters& loop, ForwardLabel& end);
  void compile_block(NodeId id, const LoopRegisters& loop, Target target);
  void compile_until_done(NodeId id, Target target);
  void compile_unpacked(NodeId id, Register place);
  NodeId mapped_builtin(NodeId id) const;
  void compile_mapped_builtin(NodeId id, Target target);
  Operand call_loop_function(NodeId id, const LoopRegisters& loop);

  // data.cpp
  void compile_wrapper(NodeId id, Register place);
  void compile_list(NodeId id, Register place);
  void compile_object(NodeId id, Register place);
  std::optional<Value> literal_list(Nodes items, bool as_words) const;
  std::optional<Value> fixed_keys(Nodes entries) const;
  void compile_update(NodeId id, Register place);
  Register fill_around(NodeId id, Nodes values, NodeId base);
  Register base_register(NodeId base, Register own) const;
  bool stays_in_place(NodeId base) const;
  void compile_part(NodeId id, Register place);
  void compile_list_pattern(NodeId id, Register place);
  Instruction part_instruction(NodeId id, Operand whole, bool may_be_absent);

  const program::Node& node(NodeId id) const { return program_.nodes[id]; }

  Value address_of(program::FunctionId id) const;
  Value address_of(program::BuiltinId id) const;

  Code& code_;
  const program::Program& program_;
  bool optimise_;
  Bytecode& bytecode_;
  Assembler out_;
  std::vector<Home> homes_;
  /// The position of each function's first instruction.
  std::vector<std::size_t> starts_;
  program::FunctionId function_;
  /// The literal that is about to replace a handler's parameter, and that handler's capability.
  NodeId next_parameter_;
  Register parameter_owner_;
};

} // namespace leat::vm
