// Sites, schemes and places. The code itself is in code_validation.cpp.
#include "wire/validation.hpp"

#include "wire/code_validation.hpp"
#include "wire/node_layout.hpp"

#include <algorithm>
#include <cstddef>

namespace leat::wire {
namespace {

bool needs_inner(program::Need need) {
  using enum program::Need;
  return need == list || need == map || need == block || need == handle;
}

void validate_site(const program::Site& site, std::size_t use_count) {
  const auto require_use = [&](program::UseId use) {
    require(!use || use.index < use_count, "a site whose use names nothing");
  };
  row_at(site.shapes, site.root);
  for (const program::Shape& shape : site.shapes) {
    require_use(shape.use);
    if (shape.inner || needs_inner(shape.need)) {
      row_at(site.shapes, shape.inner);
    }
    if (shape.parameter) {
      row_at(site.shapes, shape.parameter);
    }
    for (const program::SiteField& field : shape.fields) {
      row_at(site.shapes, field.shape);
      require_use(field.use);
    }
  }
}

void validate_index(const program::SourceIndex& index, const program::Program& program) {
  require(index.nodes.size() == program.nodes.size() &&
              index.bindings.size() == program.binding_count,
          "code without one place for each of its parts");
  for (const auto* places : {&index.nodes.items, &index.bindings.items, &index.uses.items}) {
    for (const program::Place place : *places) {
      if (place.file) {
        validate(Location{row_at(index.files, place.file).source, place.span});
      }
    }
  }
}

/// Types may be recursive, but a row that is its own rest has no end.
void require_finite_rows(const types::Scheme& scheme) {
  constexpr std::size_t unvisited = SIZE_MAX;
  std::vector<std::size_t> first_reached_from(scheme.nodes.size(), unvisited);
  for (std::size_t start = 0; start < scheme.nodes.size(); ++start) {
    std::size_t at = start;
    while (scheme.nodes[at].form == types::Form::field && first_reached_from[at] == unvisited) {
      first_reached_from[at] = start;
      at = scheme.nodes[at].parts.back();
    }
    require(first_reached_from[at] != start, "a row of fields without an end");
  }
}

} // namespace

void validate(const program::CheckedUnit& unit, const program::BuiltinCatalog& builtins) {
  validate_index(unit.index, unit.program);
  for (const program::Site& site : unit.program.sites) {
    validate_site(site, unit.index.uses.size());
  }
  validate_code(unit.program, builtins);
}

void validate(const types::Scheme& scheme) {
  const auto names_node = [&](std::uint32_t index) { return index < scheme.nodes.size(); };
  require(!scheme.nodes.empty(), "a type without a root");
  for (const types::SchemeNode& node : scheme.nodes) {
    require(node.parts.size() == part_count(node.form) &&
                std::ranges::all_of(node.parts, names_node),
            "a type with the wrong parts");
  }
  for (const types::BoundResult& bound : scheme.bound_results) {
    require(names_node(bound.output) && names_node(bound.type), "a type with the wrong parts");
  }
  require_finite_rows(scheme);
}

void validate(const Location& location) {
  const auto& [file, span] = location;
  require(!file || (span.begin <= span.end && span.end <= file->text().size()),
          "a place outside its file");
}

} // namespace leat::wire
