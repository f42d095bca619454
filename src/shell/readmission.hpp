// Admits a binding from an earlier unit of a session against the way that this unit uses it.
#pragma once

#include "value/value.hpp"
#include "vm/call.hpp"

#include <optional>
#include <string>

namespace leat::shell {

class Session;

/// A place in a site, with all that it takes to admit a value there, now or later.
struct Crossing {
  /// What a refusal starts with.
  std::string name;
  /// The entry closure of the site's unit, which keeps that alive.
  Value unit;
  program::SiteId site;
  program::ShapeId shape;
  /// Without one, only data is admitted.
  std::optional<Value> adapter;
  bool inward = false;
};

Value admit_crossing(Session& session, const Crossing& crossing, const Value& value);

/// The primitives of these names.
Value readmit(const vm::Call& call);
Value readmit_call(const vm::Call& call);

} // namespace leat::shell
