// Freezes solved types as sites, and reads a site back as a type.
#pragma once

#include "check/weak_solver.hpp"
#include "program/site.hpp"
#include "program/source_index.hpp"

#include <unordered_map>
#include <vector>

namespace leat::check {

struct SiteOptions {
  /// A variable that the script cannot look into is marked as unobserved.
  bool skips = false;
  /// The value is the script's own, so a record that may be a map need not have its fields.
  bool is_answer = false;
};

/// Writes all the sites of one unit, so that they number their variables alike.
class SiteWriter {
public:
  SiteWriter(WeakSolver& solver, program::SourceIndex& index) : solver_(solver), index_(index) {}

  /// What has no use of its own is blamed on `call`.
  program::Site write(types::Type root, program::Place call, SiteOptions options = {});

private:
  struct Unwritten {
    program::ShapeId shape;
    types::Type type;
    program::UseId inherited;
  };

  program::ShapeId reserve(types::Type type, program::UseId inherited);
  program::UseId use_at(types::Origin origin, program::UseId otherwise);
  program::Shape shape_of(types::Type type, program::UseId use);
  program::Shape variable_shape(types::Type type, program::UseId use);
  program::Shape row_shape(types::Type type, program::UseId use);

  WeakSolver& solver_;
  program::SourceIndex& index_;
  std::unordered_map<std::uint32_t, std::uint32_t> variable_numbers_;

  program::Site site_;
  SiteOptions options_;
  std::unordered_map<std::uint32_t, program::ShapeId> written_;
  std::vector<Unwritten> unwritten_;
};

/// The type of each shape.
std::vector<types::Type> read_site(types::Store& store, const program::Site& site);

} // namespace leat::check
