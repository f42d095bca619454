// Holds a type to the kind of the variable that it is bound to.
#include "base/native_stack.hpp"
#include "types/unifier.hpp"

namespace leat::types {
namespace {

/// A record is listed as a map too, since an open one may yet become one.
Kind heads_of(Form form) {
  switch (form) {
  case Form::unit:
    return Kind::of(Head::unit);
  case Form::boolean:
    return Kind::of(Head::boolean);
  case Form::integer:
    return Kind::of(Head::integer);
  case Form::floating:
    return Kind::of(Head::floating);
  case Form::string:
    return Kind::of(Head::string);
  case Form::bytes:
    return Kind::of(Head::bytes);
  case Form::list:
    return Kind::of(Head::list);
  case Form::record:
    return Kind::of(Head::record, Head::map);
  case Form::variant:
    return Kind::of(Head::variant);
  case Form::function:
  case Form::thunk:
    return Kind::of(Head::block);
  case Form::handle:
    return Kind::of(Head::handle);
  case Form::capability:
    return Kind::of(Head::capability);
  default:
    return any_kind;
  }
}

} // namespace

bool Unifier::fail_kind(Type type, Kind kind, Origin asker) {
  return fail(Clash::types, type, store_.variable(weak_level, kind, asker));
}

bool Unifier::constrain(Type type, Kind kind, Origin asker) {
  type = store_.find(type);
  switch (store_.form(type)) {
  case Form::variable:
    return narrow(type, kind, asker);
  case Form::field:
  case Form::map_tail:
  case Form::closed_tail:
    return constrain_row(type, kind, asker);
  case Form::present:
    return !kind.never_required || fail_kind(type, kind, asker);
  default:
    break;
  }
  const Cell cell = store_[type];
  if ((kind & heads_of(cell.form)).heads == 0) {
    return fail_kind(type, kind, asker);
  }
  if (cell.form == Form::record && !kind.admits(Head::record) && !require_map(type)) {
    return fail_kind(type, kind, asker);
  }
  Kind marks = kind.deep ? data_kind : Kind{.observed = kind.observed};
  marks.stays_open = kind.stays_open && cell.form != Form::variant;
  const bool holds_data =
      cell.form == Form::list || cell.form == Form::record || cell.form == Form::variant;
  if (!holds_data || (cell.kind & marks) == cell.kind) {
    return true;
  }
  store_.change(store_.find(type)).kind = cell.kind & marks;
  descend();
  const bool fits = with_stack_room([&] { return constrain(cell.parts[0], marks, asker); });
  --depth_;
  return fits;
}

bool Unifier::require_map(Type record) {
  const Type element = store_.variable(store_[record].level);
  return unify(record, record_of(store_.make(Form::map_tail, {element})));
}

Type Unifier::record_with(Kind tail, Origin asker) {
  return record_of(store_.variable(weak_level, tail, asker));
}

bool Unifier::constrain_row(Type whole, Kind kind, Origin asker) {
  Type row = whole;
  for (; store_.form(row) == Form::field; row = store_.inner(row)) {
    const RowField field = store_.field_at(row);
    if (kind.never_required && !constrain(field.presence, {.never_required = true}, asker)) {
      return fail_on_label(Clash::extra_label, record_of(whole), record_with(kind, asker), field);
    }
    if (store_.form(field.presence) != Form::absent &&
        !constrain(field.type, kind.of_fields(), asker)) {
      return fail_within(field.label);
    }
  }
  if (store_.is_variable(row)) {
    return narrow(row, kind, asker);
  }
  const bool is_map = store_.form(row) == Form::map_tail;
  const bool stays_open = kind.never_closed || (kind.stays_open && closing_ == Closing::refuse);
  if (is_map ? kind.never_required : stays_open) {
    return fail(is_map ? Clash::record_and_map : Clash::exact_and_open, record_of(whole),
                record_with(kind, asker));
  }
  return !is_map || constrain(store_.inner(row), kind.of_fields(), asker);
}

bool Unifier::narrow(Type variable, Kind kind, Origin asker) {
  const Kind before = store_[variable].kind;
  const Kind met = before & kind;
  if (met.heads == 0) {
    return fail_kind(variable, kind, asker);
  }
  Cell& cell = store_.change(variable);
  cell.kind = met;
  if (met.heads != before.heads || !cell.imposed) {
    cell.origin = asker ? asker : use_;
    cell.imposed = true;
  }
  if (met.heads == Kind::of(Head::string).heads) {
    cell = {.form = Form::string, .imposed = true, .origin = cell.origin};
  }
  return true;
}

} // namespace leat::types
