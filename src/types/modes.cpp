#include "types/modes.hpp"

#include <algorithm>

namespace leat::types {

std::expected<void, ModeMismatch> unify_modes(Store& store, Type left, Type right) {
  left = store.find(left);
  right = store.find(right);
  if (store.same(left, right)) {
    return {};
  }
  if (!store.is_variable(left)) {
    std::swap(left, right);
  }
  if (!store.is_variable(left)) {
    return std::unexpected(ModeMismatch{});
  }
  if (store.is_variable(right)) {
    const Cell joining = store[left];
    Cell& kept = store.change(right);
    kept.level = std::min(kept.level, joining.level);
    kept.kind = kept.kind & joining.kind;
  }
  store.change(left).link = right;
  return {};
}

Type sequence_mode(Store& store, Type first, Type second, Level level) {
  if (store.form(first) == Form::mode_bytes || store.form(second) == Form::mode_none) {
    return first;
  }
  if (store.form(second) == Form::mode_bytes || store.form(first) == Form::mode_none) {
    return second;
  }
  return branch_mode(store, first, second, level);
}

Type branch_mode(Store& store, Type one, Type other, Level level) {
  return store.same(one, other) ? one : either_mode(store, level);
}

// A mode has no kind of its own, so the `observed` mark is free to mean "perhaps".
Type either_mode(Store& store, Level level) {
  return store.variable(level, shown_kind);
}

bool may_carry_bytes(Store& store, Type mode) {
  const Cell& cell = store[mode];
  return cell.form == Form::mode_bytes || (cell.form == Form::variable && cell.kind.observed);
}

Modes modes_of(Store& store, Type block) {
  const std::size_t first = store.form(block) == Form::function ? 1 : 0;
  return {store.part(block, first), store.part(block, first + 1)};
}

} // namespace leat::types
