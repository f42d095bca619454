// What a unit inherits from the earlier units of its session.
#pragma once

#include "types/scheme.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace leat::check {

struct Operation {
  std::string name;
  std::uint32_t arity = 1;
  /// Declared `ctl`: its clause may end the `handle`.
  bool control = false;
  /// A curried function, without the capability.
  types::Scheme type;

  bool operator==(const Operation&) const = default;
};

struct Effect {
  std::string name;
  /// The name and a digest of the operations, so that a changed declaration is another effect.
  std::string label;
  std::vector<Operation> operations;

  bool operator==(const Effect&) const = default;
};

struct TypeName {
  std::string name;
  types::Scheme type;

  bool operator==(const TypeName&) const = default;
};

/// Of two declarations with one name, the later is meant.
struct Declarations {
  std::vector<Effect> effects;
  std::vector<TypeName> type_names;

  bool operator==(const Declarations&) const = default;
};

struct Environment {
  /// A weak variable left in a scheme is solved anew by each unit that uses the binding, and the
  /// value is admitted again before that unit runs.
  std::map<std::string, types::Scheme, std::less<>> bindings;
  Declarations declarations;
};

} // namespace leat::check
