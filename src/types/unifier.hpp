// The state of one call of `unify`, with one source file for each group of its rules.
#pragma once

#include "types/unify.hpp"

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace leat::types {

/// The fields of two rows, split by which rows have them.
struct RowComparison {
  std::vector<std::pair<RowField, RowField>> shared;
  std::vector<RowField> only_found;
  std::vector<RowField> only_wanted;
};

/// Each step returns false once it has recorded a mismatch.
class Unifier {
public:
  Unifier(Store& store, Origin use, Closing closing)
      : store_(store), use_(use), closing_(closing) {}

  bool unify(Type found, Type wanted);

  Mismatch& mismatch() { return mismatch_; }

private:
  // unify.cpp
  bool fail(Clash clash, Type found, Type wanted);
  bool fail_on_label(Clash clash, Type found, Type wanted, const RowField& field);
  bool fail_within(std::string_view label);
  bool swap_sides();
  void descend();
  bool unify_structures(Type found, Type wanted);
  bool bind(Type variable, Type target);
  bool holds_outside_data(Type type, Type variable, std::size_t depth);

  // unify_rows.cpp
  Type record_of(Type row);
  bool is_needless(Type tail);
  bool unify_records(Type found, Type wanted);
  bool unify_rows(Type found, const Row& found_row, Type wanted, const Row& wanted_row);
  bool fail_on_tail(Type found, Type wanted);
  bool unify_tails(Type found, Type found_tail, Type wanted, Type wanted_tail,
                   const RowComparison& fields);
  bool fit_tail(Clash clash, Type found, Type wanted, const std::vector<RowField>& fields,
                Type tail);

  // unify_kinds.cpp
  bool fail_kind(Type type, Kind kind, Origin asker);
  bool constrain(Type type, Kind kind, Origin asker);
  bool require_map(Type record);
  Type record_with(Kind tail, Origin asker);
  bool constrain_row(Type whole, Kind kind, Origin asker);
  bool narrow(Type variable, Kind kind, Origin asker);

  Store& store_;
  Origin use_;
  Closing closing_;
  Mismatch mismatch_;
  std::size_t depth_ = 0;
  std::vector<Type> searched_;
};

} // namespace leat::types
