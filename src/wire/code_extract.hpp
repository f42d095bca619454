// The part of a checked unit that some functions reach, as a unit of its own. The rest of the
// script, with its constants, stays behind.
#pragma once

#include "program/source_index.hpp"

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace leat::wire {

class CodeExtract {
public:
  explicit CodeExtract(const program::CheckedUnit& whole);

  /// Takes in a function and all that it reaches, and gives its id in the extract.
  program::FunctionId include(program::FunctionId function);

  /// Its entry function does nothing.
  const program::CheckedUnit& unit() const { return part_; }

private:
  using Renumbering = std::unordered_map<std::uint32_t, std::uint32_t>;

  program::FunctionId copy_function(program::FunctionId function);
  program::NodeId reserve_node(program::NodeId node);
  void copy_node(program::NodeId from, program::NodeId to);
  std::uint32_t copy_datum(const program::Node& node);
  program::BindingId copy_binding(program::BindingId binding);
  program::SiteId copy_site(program::SiteId site);
  program::UseId copy_use(program::UseId use);
  program::Place copy_place(program::Place place);

  struct PendingNode {
    program::NodeId from;
    program::NodeId to;
  };

  const program::CheckedUnit& whole_;
  program::CheckedUnit part_;
  std::vector<PendingNode> pending_;
  /// From each `self` binding of the whole unit to its function.
  std::unordered_map<std::uint32_t, std::uint32_t> named_functions_;
  Renumbering functions_;
  Renumbering bindings_;
  Renumbering constants_;
  Renumbering plans_;
  Renumbering sites_;
  Renumbering uses_;
  Renumbering files_;
};

} // namespace leat::wire
