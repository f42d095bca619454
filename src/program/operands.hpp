// Views of a node's parts, on which the ownership passes and the compiler have to agree.
#pragma once

#include "program/program.hpp"

#include <vector>

namespace leat::program {

FunctionId function_of(const Program& program, NodeId closure);

/// The binding that a node makes itself, as opposed to those of its functions.
BindingId binding_made_by(const Node& node);

/// The values that a node works on, in order: its operands, with spreads and entries opened, and an
/// update's path opened into its root and its keys.
std::vector<NodeId> leaf_operands(const Program& program, NodeId id);

/// The operand that a `list` or `object` literal is built on, if it has one: a spread's value.
NodeId literal_base(const Program& program, NodeId id);

} // namespace leat::program
