// What each node of a program or a type names, and how many parts it has.
#pragma once

#include "program/program.hpp"
#include "types/scheme.hpp"

#include <cstddef>
#include <cstdint>

namespace leat::wire {

enum class Datum : std::uint8_t {
  /// A plain number, or nothing.
  number,
  constant,
  binding,
  optional_binding,
  function,
  builtin,
  plan,
};

struct NodeLayout {
  static constexpr std::uint32_t unlimited = UINT32_MAX;

  Datum datum = Datum::number;
  std::uint32_t least_operands = 0;
  std::uint32_t most_operands = least_operands;
};

/// These throw `Malformed` for a number that is no enumerator.
NodeLayout layout_of(program::Op op);
std::uint32_t operand_count(program::Primitive primitive, std::uint32_t found);
std::size_t part_count(types::Form form);

} // namespace leat::wire
