// Gives recipes their final ids, by appending them to the one checked program.
#pragma once

#include "check/generation.hpp"
#include "program/source_index.hpp"

#include <initializer_list>
#include <span>
#include <vector>

namespace leat::check {

/// Where one recipe went.
struct Placement {
  std::uint32_t first_node = 0;
  /// Added to the id of a binding that is not an import.
  std::uint32_t binding_shift = 0;

  program::NodeId node(program::NodeId local) const {
    return program::NodeId(first_node + local.index);
  }

  program::BindingId binding(program::BindingId local) const {
    return program::BindingId(binding_shift + local.index);
  }
};

class Linker {
public:
  Linker(const Generation& generation, program::CheckedUnit& unit);

  /// `imports` are the final bindings of the body's imports.
  Placement append(BodyId body, std::span<const program::BindingId> imports);

  // The glue between recipes.

  program::NodeId add(program::Op op, program::Place place,
                      std::span<const program::NodeId> operands, std::uint32_t datum = UINT32_MAX);
  program::NodeId primitive(program::Primitive primitive, program::Place place,
                            std::initializer_list<program::NodeId> operands);
  program::NodeId constant(program::Place place, program::Constant constant);
  program::BindingId binding(program::Place place);
  program::NodeId read(program::Place place, program::BindingId binding);
  program::NodeId bind(program::Place place, program::BindingId binding, program::NodeId value);
  program::NodeId closure(program::Place place, program::Function function);

  /// A block without parameters.
  program::NodeId thunk(program::Place place, program::NodeId body);

private:
  const Generation& generation_;
  program::Program& program_;
  program::SourceIndex& index_;
};

} // namespace leat::check
