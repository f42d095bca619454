// A site: the type that the checker solved at a door, frozen as a graph. It is the decoder's plan.
#pragma once

#include "base/id.hpp"
#include "types/kind.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace leat::program {

using SiteId = Id<struct SiteTag>;
using ShapeId = Id<struct ShapeTag>;

/// A place in the script that imposed part of a site. The source index knows where it is.
using UseId = Id<struct UseTag>;

enum class Need : std::uint8_t {
  /// A free variable: anything of its kind.
  variable,
  /// A JSON `null`.
  unit,
  boolean,
  integer,
  floating,
  string,
  bytes,
  /// Every element is an `inner`.
  list,
  /// Has the `fields`. Every other field is an `inner`, and with no `inner` there may be none.
  record,
  /// Every value is an `inner`. Its `fields` are keys that must be there.
  map,
  /// Has one of the tags in `fields`, or any tag with an `inner` payload if there is an `inner`.
  variant,
  /// Takes a `parameter`, if it has one, and gives an `inner`.
  block,
  /// Settles with an `inner`.
  handle,
  /// Of the effect labelled `effect`.
  capability,
};

struct SiteField {
  std::string name;
  ShapeId shape;
  /// It may be absent.
  bool optional = false;
  /// It may be `null`, because it is read only with a default.
  bool nullable = false;
  /// The use that reads the field.
  UseId use;

  bool operator==(const SiteField&) const = default;
};

struct Shape {
  Need need = Need::variable;
  /// Of a variable.
  types::Kind kind;
  /// A variable's number within its unit. Sites that share a variable share its fixing.
  std::uint32_t variable = 0;
  /// A variable that is ordered against itself: its first value fixes it to numbers or to text.
  bool fixed_by_first = false;
  /// A variable that nothing can ever look into. A decoder checks its syntax and builds nothing:
  /// a record leaves such further fields out, and any other place holds `()` for a `null` and
  /// `true` for the rest, since `??` can still tell those apart.
  bool unobserved = false;
  ShapeId inner;
  ShapeId parameter;
  std::vector<SiteField> fields;
  std::string effect;
  /// The use that imposed the need or the kind. A variable of any kind has none.
  UseId use;

  bool operator==(const Shape&) const = default;
};

/// Shapes may be shared and may form cycles.
struct Site {
  Table<ShapeId, Shape> shapes;
  ShapeId root;

  bool operator==(const Site&) const = default;
};

} // namespace leat::program
