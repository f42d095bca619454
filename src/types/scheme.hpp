// A type frozen as a graph, free of any store: what a name's users know about it.
#pragma once

#include "types/kind.hpp"
#include "types/parts.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leat::types {

/// Values, rows, presence flags and modes are all nodes of one graph. Each comment lists the
/// node's parts.
enum class Form : std::uint8_t {
  variable,
  unit,
  boolean,
  integer,
  floating,
  string,
  bytes,
  /// element
  list,
  /// row. It is a map when the row ends in `map_tail`.
  record,
  /// row
  variant,
  /// parameter, input mode, output mode, result
  function,
  /// input mode, output mode, result: a block without parameters.
  thunk,
  /// result
  handle,
  /// The label is the effect's.
  capability,
  /// presence, type, rest of the row. The label is the field or tag.
  field,
  closed_tail,
  /// The type of every key.
  map_tail,
  present,
  absent,
  mode_none,
  mode_bytes,
};

/// Labels a function whose parameter is the zero of a number type, which the checker passes and no
/// user sees, and the record of a module that holds such functions. See check/zeros.hpp.
inline constexpr std::string_view takes_zero = "takes a zero";

struct SchemeNode {
  Form form = Form::variable;
  /// Of a variable. On a row's tail it is the kind of every further field.
  Kind kind;
  /// A weak variable is the same at every use of the name; any other is fresh at each.
  bool weak = false;
  std::string label;
  /// Indices of nodes; as many as the form has parts.
  Parts parts;

  bool operator==(const SchemeNode&) const = default;
};

/// A result that was bound without a capture, so that it must never turn out to be a command.
struct BoundResult {
  std::uint32_t output = 0;
  std::uint32_t type = 0;

  bool operator==(const BoundResult&) const = default;
};

/// Nodes are numbered in the order that a walk from the type meets them, so node 0 is the type.
struct Scheme {
  std::vector<SchemeNode> nodes;
  std::vector<BoundResult> bound_results;

  bool operator==(const Scheme&) const = default;

  /// The node's type as its users see it.
  std::uint32_t past_zeros(std::uint32_t node = 0) const {
    while (nodes[node].form == Form::function && nodes[node].label == takes_zero) {
      node = nodes[node].parts.back();
    }
    return node;
  }
};

/// The type as a user would read it.
std::string print(const Scheme& scheme);

} // namespace leat::types
