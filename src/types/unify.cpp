#include "types/unify.hpp"

#include "base/native_stack.hpp"
#include "types/modes.hpp"

#include <algorithm>
#include <optional>

namespace leat::types {
namespace {

constexpr std::size_t deepest_type = 4'000;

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

/// The fields of two rows, split by which rows have them.
struct RowComparison {
  std::vector<std::pair<RowField, RowField>> shared;
  std::vector<RowField> only_found;
  std::vector<RowField> only_wanted;
};

RowComparison compare_rows(const Row& found, const Row& wanted) {
  const auto label_at = [&](std::size_t at) { return wanted.fields[at].label; };
  std::vector<std::size_t> sorted(wanted.fields.size());
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    sorted[at] = at;
  }
  std::ranges::sort(sorted, {}, label_at);

  RowComparison comparison;
  std::vector<bool> matched(sorted.size());
  for (const RowField& field : found.fields) {
    const auto match = std::ranges::lower_bound(sorted, field.label, {}, label_at);
    if (match != sorted.end() && label_at(*match) == field.label) {
      matched[*match] = true;
      comparison.shared.emplace_back(field, wanted.fields[*match]);
    } else {
      comparison.only_found.push_back(field);
    }
  }
  for (std::size_t at = 0; at < matched.size(); ++at) {
    if (!matched[at]) {
      comparison.only_wanted.push_back(wanted.fields[at]);
    }
  }
  return comparison;
}

/// Each step returns false once it has recorded a mismatch.
class Unifier {
public:
  Unifier(Store& store, Origin use) : store_(store), use_(use) {}

  bool unify(Type found, Type wanted) {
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

  Mismatch& mismatch() { return mismatch_; }

private:
  bool fail(Clash clash, Type found, Type wanted) {
    mismatch_ = {.clash = clash, .found = found, .wanted = wanted};
    return false;
  }

  bool fail_on_label(Clash clash, Type found, Type wanted, const RowField& field) {
    fail(clash, found, wanted);
    mismatch_.label = field.label;
    const Origin reader = store_[field.presence].origin;
    mismatch_.label_origin = reader ? reader : field.origin;
    return false;
  }

  bool fail_within(std::string_view label) {
    mismatch_.path.push_back(label);
    return false;
  }

  bool swap_sides() {
    std::swap(mismatch_.found, mismatch_.wanted);
    if (mismatch_.clash == Clash::extra_label) {
      mismatch_.clash = Clash::missing_label;
    }
    return false;
  }

  /// What a tail's own marks refuse is said of the whole records.
  bool fail_on_tail(Type found, Type wanted) {
    if (mismatch_.clash != Clash::types && mismatch_.clash != Clash::cycle) {
      mismatch_.found = found;
      mismatch_.wanted = wanted;
    }
    return false;
  }

  void descend() {
    if (++depth_ > deepest_type) {
      throw TooLarge();
    }
  }

  /// Whether nothing needs to learn what a tail stands for. Reading one field of a wide record
  /// would otherwise copy all the others.
  bool is_needless(Type tail) {
    const Cell& cell = store_[tail];
    return cell.form == Form::variable && cell.unshared && cell.kind == any_kind;
  }

  /// Links first, so that a cycle meets an equal pair on its way round.
  bool unify_structures(Type found, Type wanted) {
    const Cell left = store_[found];
    const Cell right = store_[wanted];
    if (left.form == Form::record || left.form == Form::variant) {
      const Row wanted_row = store_.row(wanted);
      const Row found_row = is_needless(wanted_row.tail)
                                ? store_.row_among(found, wanted_row.fields)
                                : store_.row(found);
      store_.change(wanted).link = found;
      return unify_rows(found, found_row, wanted, wanted_row);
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

  bool unify_rows(Type found, const Row& found_row, Type wanted, const Row& wanted_row) {
    const RowComparison fields = compare_rows(found_row, wanted_row);
    if (!unify_tails(found, found_row.tail, wanted, wanted_row.tail, fields)) {
      return false;
    }
    return std::ranges::all_of(fields.shared, [&](const auto& pair) {
      const auto& [left, right] = pair;
      if (!unify(left.presence, right.presence)) {
        return store_.form(right.presence) == Form::present
                   ? fail_on_label(Clash::missing_label, found, wanted, right)
                   : fail_on_label(Clash::extra_label, found, wanted, left);
      }
      return store_.form(left.presence) == Form::absent || unify(left.type, right.type) ||
             fail_within(left.label);
    });
  }

  bool unify_tails(Type found, Type found_tail, Type wanted, Type wanted_tail,
                   const RowComparison& fields) {
    const bool found_open = store_.is_variable(found_tail);
    const bool wanted_open = store_.is_variable(wanted_tail);
    if (found_tail == wanted_tail && found_open) {
      return (fields.only_found.empty() && fields.only_wanted.empty()) ||
             fail(Clash::types, found, wanted);
    }
    if (!found_open && !wanted_open && store_.form(found_tail) != store_.form(wanted_tail)) {
      return fail(Clash::record_and_map, found, wanted);
    }
    const bool ignores_rest = is_needless(wanted_tail);
    if (ignores_rest) {
      store_.lower(found, store_[wanted_tail].level);
    }
    Type rest = found_open ? wanted_tail : found_tail;
    if (found_open && wanted_open) {
      rest = store_.variable(store_[found_tail].level);
    }
    if (wanted_open && !ignores_rest &&
        !unify(store_.extend(fields.only_found, rest), wanted_tail)) {
      return fail_on_tail(found, wanted);
    }
    if (found_open && !unify(found_tail, store_.extend(fields.only_wanted, rest))) {
      return fail_on_tail(found, wanted);
    }
    if (!found_open && !wanted_open && store_.form(rest) == Form::map_tail &&
        !unify(store_.inner(found_tail), store_.inner(wanted_tail))) {
      return false;
    }
    return (found_open ||
            fit_tail(Clash::missing_label, found, wanted, fields.only_wanted, found_tail)) &&
           (wanted_open ||
            fit_tail(Clash::extra_label, found, wanted, fields.only_found, wanted_tail));
  }

  /// Holds one side's own fields to the other side's tail: absent if it is closed, and of the one
  /// type if it is a map's.
  bool fit_tail(Clash clash, Type found, Type wanted, const std::vector<RowField>& fields,
                Type tail) {
    return std::ranges::all_of(fields, [&](const RowField& field) {
      if (store_.form(tail) == Form::closed_tail) {
        return unify(field.presence, store_.make(Form::absent)) ||
               fail_on_label(clash, found, wanted, field);
      }
      const Type element = store_.inner(tail);
      const bool fits =
          clash == Clash::missing_label ? unify(element, field.type) : unify(field.type, element);
      return fits || fail_within(field.label);
    });
  }

  /// On a mismatch the variable's side is the wanted one.
  bool bind(Type variable, Type target) {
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

  bool holds_outside_data(Type type, Type variable, std::size_t depth) {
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

  bool fail_kind(Type type, Kind kind, Origin asker) {
    return fail(Clash::types, type, store_.variable(weak_level, kind, asker));
  }

  bool constrain(Type type, Kind kind, Origin asker) {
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
    const Kind marks = kind.deep ? data_kind : Kind{.observed = kind.observed};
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

  bool require_map(Type record) {
    const Type element = store_.variable(store_[record].level);
    return unify(record, record_of(store_.make(Form::map_tail, {element})));
  }

  bool constrain_row(Type row, Kind kind, Origin asker) {
    for (; store_.form(row) == Form::field; row = store_.inner(row)) {
      const RowField field = store_.field_at(row);
      if (kind.never_required && !constrain(field.presence, {.never_required = true}, asker)) {
        return fail_on_label(Clash::extra_label, record_of(row), record_with(kind, asker), field);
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
    if (is_map ? kind.never_required : kind.never_closed) {
      return fail(is_map ? Clash::record_and_map : Clash::exact_and_open, record_of(row),
                  record_with(kind, asker));
    }
    return !is_map || constrain(store_.inner(row), kind.of_fields(), asker);
  }

  Type record_of(Type row) { return store_.make(Form::record, {row}); }

  Type record_with(Kind tail, Origin asker) {
    return record_of(store_.variable(weak_level, tail, asker));
  }

  bool narrow(Type variable, Kind kind, Origin asker) {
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

  Store& store_;
  Origin use_;
  Mismatch mismatch_;
  std::size_t depth_ = 0;
  std::vector<Type> searched_;
};

} // namespace

std::expected<void, Mismatch> unify(Store& store, Type found, Type wanted, Origin use) {
  Unifier unifier(store, use);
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
