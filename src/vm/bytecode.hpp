// Compiled functions and their instructions. opcodes.hpp says what each instruction does.
#pragma once

#include "program/program.hpp"
#include "value/value.hpp"
#include "vm/opcodes.hpp"

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace leat::vm {

class Code;
struct Instruction;
struct Prototype;
struct State;

/// A place in a frame, as the distance in bytes from the frame's first register.
struct Register {
  std::int32_t offset = 0;

  constexpr Register operator+(std::size_t count) const {
    return {offset + static_cast<std::int32_t>(count * sizeof(Value))};
  }

  constexpr auto operator<=>(const Register&) const = default;
};

/// The two registers of a call's window that come before its arguments.
inline constexpr std::size_t window_header = 2;

/// Where a frame finds its own closure.
inline constexpr Register running_closure{
    -static_cast<std::int32_t>(window_header * sizeof(Value))};

/// The outcomes that a comparison jumps on.
namespace outcomes {
inline constexpr std::uint16_t less = 1;
inline constexpr std::uint16_t equal = 2;
inline constexpr std::uint16_t greater = 4;
inline constexpr std::uint16_t all = less | equal | greater;
} // namespace outcomes

/// An instruction, and the first register of the frame that it runs in.
struct Position {
  const Instruction* instruction = nullptr;
  Value* base = nullptr;
};

// A routine saves no register for its caller, since it seldom returns to one.
#if __has_cpp_attribute(clang::preserve_none)
#define LEAT_ROUTINE __attribute__((preserve_none))
#else
#define LEAT_ROUTINE
#endif

/// Carries out an instruction, and maybe many after it. It says where to go on, which is nowhere
/// after `halt`.
using Routine = Position(LEAT_ROUTINE*)(State& state, const Instruction* at, Value* base);

struct Instruction {
  Routine routine = nullptr;
  Opcode op = Opcode::halt;
  bool takes_b : 1 = false;
  bool takes_c : 1 = false;
  bool takes_part : 1 = false;
  /// Threads race to write a field's hint, so it is only ever trusted after a check.
  mutable std::uint16_t hint = 0;
  Register a;
  Register b;
  Register c;
  /// In bytes, from this instruction.
  std::int32_t jump = 0;
  program::NodeId node;
  const Prototype* owner = nullptr;
  /// A constant, or an address or a count as an Int.
  Value literal;
};

struct Prototype {
  /// Null if the function was inlined.
  const Instruction* entry = nullptr;
  /// Where its frame ends.
  Register frame_end;
  std::uint32_t parameter_count = 0;
  Code* code = nullptr;
  program::FunctionId function;
  /// It is a clause that may replace its handler's parameter.
  bool sets_parameter = false;
};

struct Bytecode {
  std::vector<Instruction> instructions;
  Table<program::FunctionId, Prototype> prototypes;
};

/// Makes finished code ready to run. With `pairs`, one routine may serve two instructions.
void choose_routines(std::span<Instruction> instructions, bool pairs);

// A closure's word is the address of its prototype. Its object is its code if it captures nothing,
// and otherwise cells: the code, then the captures. A partial application's cells are its closure
// and then its arguments.

[[gnu::always_inline]] inline const Prototype& prototype_in(const Value& closure_or_literal) {
  return *std::bit_cast<const Prototype*>(closure_or_literal.word());
}

/// The closure of a function that captures nothing.
Value bare_closure(const Prototype& prototype);

/// The captures are moved from.
Value capturing_closure(const Prototype& prototype, std::span<Value> captures);

} // namespace leat::vm
