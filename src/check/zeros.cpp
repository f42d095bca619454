#include "check/zeros.hpp"

namespace leat::check {

ZeroPlan plan_zeros(types::Store& store, types::Type type) {
  ZeroPlan plan{.type = type};
  while (takes_zeros(store, plan.type) && store.form(plan.type) == types::Form::function) {
    plan.zeros.push_back(store.part(plan.type, 0));
    plan.type = store.inner(plan.type);
  }
  if (!takes_zeros(store, plan.type)) {
    return plan;
  }
  types::Row row = store.row(type);
  for (types::RowField& field : row.fields) {
    if (takes_zeros(store, field.type)) {
      plan.fields.push_back(plan_zeros(store, field.type));
      plan.fields.back().field_name = field.label;
      field.type = plan.fields.back().type;
    }
  }
  plan.type =
      store.make(types::Form::record, {store.extend(row.fields, row.tail)}, store[type].origin);
  return plan;
}

} // namespace leat::check
