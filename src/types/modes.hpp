// Modes: whether a computation reads or writes bytes. One lattice, and one rule of equality.
#pragma once

#include "types/store.hpp"

#include <expected>

namespace leat::types {

/// The `I` and `O` of `F[I,O] A`. Each is `mode_none`, `mode_bytes` or a variable.
struct Modes {
  Type input;
  Type output;
};

struct ModeMismatch {};

/// Makes two modes equal. `none` and `bytes` never unify: a value must not cross a byte edge.
std::expected<void, ModeMismatch> unify_modes(Store& store, Type left, Type right);

/// The mode of two computations that both run.
Type sequence_mode(Store& store, Type first, Type second, Level level);

/// The mode of two computations of which one runs.
Type branch_mode(Store& store, Type one, Type other, Level level);

/// A variable that stands for "perhaps": a neighbouring stage may pin it either way.
Type either_mode(Store& store, Level level);

/// Whether the mode is `bytes` or "perhaps", rather than `none` or simply not yet known.
bool may_carry_bytes(Store& store, Type mode);

/// The modes of running a function or a thunk.
Modes modes_of(Store& store, Type block);

} // namespace leat::types
