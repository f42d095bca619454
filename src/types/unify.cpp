#include "types/unify.hpp"

#include "base/native_stack.hpp"
#include "types/modes.hpp"
#include "types/unifier.hpp"

#include <algorithm>

namespace leat::types {
namespace {

constexpr std::size_t deepest_type = 4'000;

} // namespace

bool Unifier::unify(Type found, Type wanted) {
  found = store_.find(found);
  wanted = store_.find(wanted);
  if (store_.same(found, wanted)) {
    return true;
  }
  if (store_.is_variable(wanted)) {
    return bind(wanted, found);
  }
  if (store_.is_variable(found)) {
    return bind(found, wanted) || swap_sides();
  }
  const Form form = store_.form(found);
  if (form == Form::field || form == Form::closed_tail || form == Form::map_tail) {
    return unify(record_of(found), record_of(wanted));
  }
  if (form != store_.form(wanted) || part_count(form) == 0) {
    return fail(Clash::types, found, wanted);
  }
  descend();
  const bool equal = with_stack_room([&] { return unify_structures(found, wanted); });
  --depth_;
  return equal;
}

bool Unifier::fail(Clash clash, Type found, Type wanted) {
  mismatch_ = {.clash = clash, .found = found, .wanted = wanted};
  return false;
}

bool Unifier::fail_on_label(Clash clash, Type found, Type wanted, const RowField& field) {
  fail(clash, found, wanted);
  mismatch_.label = field.label;
  const Origin reader = store_[field.presence].origin;
  mismatch_.label_origin = reader ? reader : field.origin;
  return false;
}

bool Unifier::fail_within(std::string_view label) {
  mismatch_.path.push_back(label);
  return false;
}

bool Unifier::swap_sides() {
  std::swap(mismatch_.found, mismatch_.wanted);
  if (mismatch_.clash == Clash::extra_label) {
    mismatch_.clash = Clash::missing_label;
  }
  return false;
}

void Unifier::descend() {
  if (++depth_ > deepest_type) {
    throw TooLarge();
  }
}

/// Links first, so that a cycle meets an equal pair on its way round.
bool Unifier::unify_structures(Type found, Type wanted) {
  const Cell left = store_[found];
  const Cell right = store_[wanted];
  if (left.form == Form::record || left.form == Form::variant) {
    return unify_records(found, wanted);
  }
  store_.change(wanted).link = found;
  if (left.form == Form::list || left.form == Form::handle) {
    return unify(left.parts[0], right.parts[0]);
  }
  // An argument flows from the wanted block's caller into the found block.
  const std::size_t modes = left.form == Form::function ? 1 : 0;
  if (modes == 1 && !unify(right.parts[0], left.parts[0])) {
    return false;
  }
  if (!unify(left.parts.at(modes + 2), right.parts.at(modes + 2))) {
    return false;
  }
  if (!unify_modes(store_, left.parts.at(modes), right.parts.at(modes))) {
    return fail(Clash::input_modes, found, wanted);
  }
  return unify_modes(store_, left.parts.at(modes + 1), right.parts.at(modes + 1)) ||
         fail(Clash::output_modes, found, wanted);
}

/// On a mismatch the variable's side is the wanted one.
bool Unifier::bind(Type variable, Type target) {
  const Cell before = store_[variable];
  if (holds_outside_data(target, variable, 0)) {
    return fail(Clash::cycle, target, variable);
  }
  store_.lower(target, before.level);
  Cell bound = store_[target];
  if (bound.form != Form::variable && part_count(bound.form) == 0) {
    // A copy, so that each variable remembers its own use.
    bound.origin = bound.imposed && bound.origin ? bound.origin : use_;
    bound.imposed = true;
    store_.change(variable) = bound;
  } else {
    store_.change(variable).link = target;
    if (bound.unshared) {
      store_.change(target).unshared = false;
    }
    if (bound.form != Form::variable && !bound.origin) {
      Cell& structure = store_.change(target);
      structure.origin = use_;
      structure.imposed = true;
    }
  }
  return before.kind == any_kind || constrain(target, before.kind, before.origin);
}

bool Unifier::holds_outside_data(Type type, Type variable, std::size_t depth) {
  const Form form = store_.form(type);
  if (form != Form::function && form != Form::thunk && form != Form::handle) {
    return store_.find(type) == variable;
  }
  if (depth == 0) {
    searched_.clear();
  }
  // Blocks can share their parts, and a search that forgot that could take exponential time.
  if (store_[type].level < store_[variable].level ||
      std::ranges::find(searched_, store_.find(type)) != searched_.end()) {
    return false;
  }
  if (searched_.size() > deepest_type) {
    throw TooLarge();
  }
  searched_.push_back(store_.find(type));
  return (form == Form::function &&
          holds_outside_data(store_.part(type, 0), variable, depth + 1)) ||
         holds_outside_data(store_.inner(type), variable, depth + 1);
}

std::expected<void, Mismatch> unify(Store& store, Type found, Type wanted, Origin use,
                                    Closing closing) {
  Unifier unifier(store, use, closing);
  store.begin();
  if (unifier.unify(found, wanted)) {
    store.commit();
    return {};
  }
  store.undo();
  std::ranges::reverse(unifier.mismatch().path);
  return std::unexpected(std::move(unifier.mismatch()));
}

} // namespace leat::types
