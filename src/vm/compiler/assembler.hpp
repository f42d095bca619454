// Appends instructions, hands out registers like a stack, and joins jumps to their labels.
#pragma once

#include "vm/bytecode.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace leat::vm {

/// A place that is yet to come, with the instructions that jump to it.
struct ForwardLabel {
  std::vector<std::size_t> jumps;
};

class Assembler {
public:
  explicit Assembler(std::vector<Instruction>& instructions) : instructions_(instructions) {}

  void begin_function(const Prototype& owner) {
    owner_ = &owner;
    top_ = frame_end_ = counted_end_ = {};
  }

  std::size_t position() const { return instructions_.size(); }

  void emit(Instruction instruction) {
    instruction.owner = owner_;
    instructions_.push_back(std::move(instruction));
  }

  void emit(Instruction instruction, ForwardLabel& target) {
    target.jumps.push_back(position());
    emit(std::move(instruction));
  }

  void emit_back(Instruction instruction, std::size_t target) {
    emit(std::move(instruction));
    aim(position() - 1, target);
  }

  void place(const ForwardLabel& label) {
    for (const std::size_t jump : label.jumps) {
      aim(jump, position());
    }
  }

  void aim(std::size_t jump, std::size_t target) {
    instructions_[jump].jump = static_cast<std::int32_t>((target - jump) * sizeof(Instruction));
  }

  /// The first free register.
  Register top() const { return top_; }

  Register allocate() {
    counted_end_ = std::max(counted_end_, top_ + 1);
    return allocate_uncounted();
  }

  /// A register that will not be left holding a counted value.
  Register allocate_uncounted() {
    const Register allocated = top_;
    set_top(top_ + 1);
    return allocated;
  }

  void set_top(Register top) {
    top_ = top;
    frame_end_ = std::max(frame_end_, top);
  }

  Register frame_end() const { return frame_end_; }

  /// No code so far leaves a counted value in this register or a later one.
  Register counted_end() const { return counted_end_; }

private:
  std::vector<Instruction>& instructions_;
  const Prototype* owner_ = nullptr;
  Register top_;
  Register frame_end_;
  Register counted_end_;
};

/// Frees the registers that are allocated during its life.
class RegisterScope {
public:
  explicit RegisterScope(Assembler& assembler) : assembler_(assembler), top_(assembler.top()) {}

  ~RegisterScope() { assembler_.set_top(top_); }

  RegisterScope(const RegisterScope&) = delete;
  RegisterScope& operator=(const RegisterScope&) = delete;

private:
  Assembler& assembler_;
  Register top_;
};

} // namespace leat::vm
