// Unifies the rows of two records or variants: their shared fields, and each one's tail.
#include "types/unifier.hpp"

#include <algorithm>

namespace leat::types {
namespace {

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

} // namespace

Type Unifier::record_of(Type row) {
  return store_.make(Form::record, {row});
}

/// Whether nothing needs to learn what a tail stands for. Reading one field of a wide record
/// would otherwise copy all the others.
bool Unifier::is_needless(Type tail) {
  const Cell& cell = store_[tail];
  return cell.form == Form::variable && cell.unshared && cell.kind == any_kind;
}

/// Variants too.
bool Unifier::unify_records(Type found, Type wanted) {
  const Row wanted_row = store_.row(wanted);
  const Row found_row =
      is_needless(wanted_row.tail) ? store_.row_among(found, wanted_row.fields) : store_.row(found);
  store_.change(wanted).link = found;
  return unify_rows(found, found_row, wanted, wanted_row);
}

bool Unifier::unify_rows(Type found, const Row& found_row, Type wanted, const Row& wanted_row) {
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

/// What a tail's own marks refuse is said of the whole records.
bool Unifier::fail_on_tail(Type found, Type wanted) {
  if (mismatch_.clash != Clash::types && mismatch_.clash != Clash::cycle) {
    mismatch_.found = found;
    mismatch_.wanted = wanted;
  }
  return false;
}

bool Unifier::unify_tails(Type found, Type found_tail, Type wanted, Type wanted_tail,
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
  if (wanted_open && !ignores_rest && !unify(store_.extend(fields.only_found, rest), wanted_tail)) {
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
bool Unifier::fit_tail(Clash clash, Type found, Type wanted, const std::vector<RowField>& fields,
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

} // namespace leat::types
