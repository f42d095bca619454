// The last step of finalization: what each closure captures, and where values may be moved.
#pragma once

#include "program/program.hpp"

#include <vector>

namespace leat::program {

/// Sets every function's `captures`. When optimising, also sets `inlined` and `last_use`.
///
/// A closure holds exactly its function's `captures`. Any other outer binding that a function reads
/// is some function's `self`: one of its own group, which all have the same `captures`, or one that
/// captures nothing. A function that a plain `bind` names is given that binding as its `self`.
///
/// Last uses assume that a node's operands that are plain reads are taken after its other operands
/// have been evaluated. That is what lets `[...$acc, $k: $acc[$k]]` change `acc` in place.
void decide_ownership(Program& program, bool optimise);

/// The values that a node works on, in order: its operands, with spreads and entries opened, and an
/// update's path opened into its root and its keys.
std::vector<NodeId> leaf_operands(const Program& program, NodeId id);

/// The operand that a `list` or `object` literal is built on, if it has one: a spread's value.
NodeId literal_base(const Program& program, NodeId id);

} // namespace leat::program
