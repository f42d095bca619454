#include "types/widen.hpp"

#include "base/native_stack.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace leat::types {
namespace {

/// Whether a value of this form only gives out its last part, and never takes one in.
bool gives_last_part(Form form) {
  return form == Form::list || form == Form::record || form == Form::variant ||
         form == Form::map_tail || form == Form::function || form == Form::thunk;
}

class Widener {
public:
  Widener(Store& store, Level level) : store_(store), level_(level) {}

  /// A cycle leads back to the type as it was, which is narrower and so still true.
  Type widen(Type type) {
    type = store_.find(type);
    Cell cell = store_[type];
    if (!gives_last_part(cell.form)) {
      return type;
    }
    if (const auto [known, is_new] = widened_.try_emplace(type.index, type); !is_new) {
      return known->second;
    }
    const Type narrow = store_.inner(type);
    const bool has_row = cell.form == Form::record || cell.form == Form::variant;
    const Type wide = with_stack_room([&] { return has_row ? widen_row(type) : widen(narrow); });
    if (wide == narrow) {
      return type;
    }
    cell.parts.at(part_count(cell.form) - 1) = wide;
    cell.kind = any_kind;
    cell.level = std::max(cell.level, level_);
    return widened_[type.index] = store_.add(cell);
  }

private:
  Type widen_row(Type owner) {
    Row row = store_.row(owner);
    Type tail = widen(row.tail);
    if (store_.form(owner) == Form::record && store_.form(tail) == Form::closed_tail) {
      tail = store_.variable(level_, {.never_required = true});
      // Only a closed row can say that a field is absent.
      std::erase_if(row.fields, [&](const RowField& field) {
        return store_.form(field.presence) == Form::absent;
      });
    }
    bool is_wider = tail != row.tail;
    for (RowField& field : row.fields) {
      const Type narrow = store_.find(field.type);
      field.type = widen(narrow);
      is_wider = is_wider || field.type != narrow;
    }
    return is_wider ? store_.extend(row.fields, tail) : store_.inner(owner);
  }

  Store& store_;
  Level level_;
  std::unordered_map<std::uint32_t, Type> widened_;
};

} // namespace

Type widen(Store& store, Type type, Level level) {
  return Widener(store, level).widen(type);
}

} // namespace leat::types
