// The sum of no numbers is 0 or 0.0, and only a type can say which. So a name that is polymorphic
// in what it sums is bound to a function of that type's zero, and each use of the name passes it.
#pragma once

#include "program/program.hpp"
#include "types/store.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace leat::check {

/// What a value needs before it can be used.
struct ZeroPlan {
  /// Its type after that.
  types::Type type;
  /// The types whose zeros it is applied to.
  std::vector<types::Type> zeros;
  /// For a module's record: the plans of its names that need one.
  std::vector<ZeroPlan> fields;
  std::string_view field_name;
};

inline bool takes_zeros(types::Store& store, types::Type type) {
  return store[type].label == types::takes_zero;
}

ZeroPlan plan_zeros(types::Store& store, types::Type type);

/// Carries out a plan, with an `Emitter` or a `Linker`. `zero_of` gives the code for a type's zero.
template <typename Code, typename Place, typename ZeroOf>
program::NodeId pass_zeros(Code& code, Place at, const ZeroPlan& plan, program::NodeId value,
                           const ZeroOf& zero_of) {
  using program::Op;
  if (plan.fields.empty()) {
    std::vector operands{value};
    for (const types::Type type : plan.zeros) {
      operands.push_back(zero_of(type));
    }
    return plan.zeros.empty() ? value : code.add(Op::apply, at, operands);
  }
  const program::BindingId record = code.binding(at);
  std::vector entries{code.add(Op::spread, at, std::array{code.read(at, record)})};
  for (const ZeroPlan& field : plan.fields) {
    const auto key = [&] { return code.constant(at, std::string(field.field_name)); };
    const program::NodeId held = code.add(Op::field, at, std::array{code.read(at, record), key()});
    entries.push_back(
        code.add(Op::entry, at, std::array{key(), pass_zeros(code, at, field, held, zero_of)}));
  }
  return code.add(Op::sequence, at,
                  std::array{code.bind(at, record, value), code.add(Op::object, at, entries)});
}

} // namespace leat::check
