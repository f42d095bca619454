#include "check/module_record.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace leat::check {
namespace {

/// The last binding of each name that does not start with `_`.
std::vector<ModuleField> public_fields(const Generation& generation, FileId module) {
  const syntax::Tree& tree = generation.file(module).tree;
  const std::vector<TopBinding> bindings = generation.top_bindings(module);
  std::vector<ModuleField> fields;
  std::unordered_set<std::string_view> seen;
  for (const TopBinding& binding : std::views::reverse(bindings)) {
    const std::string_view name = tree[binding.name].text;
    if (!name.starts_with('_') && seen.insert(name).second) {
      fields.push_back({binding});
    }
  }
  std::ranges::reverse(fields);
  return fields;
}

} // namespace

// The record, `present`, the fields and the closed tail come first, and then each name's scheme.
// Their variables stay apart, so each name stays polymorphic by itself.
void describe_module(Generation& generation, FileId module) {
  using types::Form;
  CheckedFile& file = generation.file(module);
  file.fields = public_fields(generation, module);
  constexpr std::uint32_t present = 1;
  constexpr std::uint32_t first_field = 2;
  std::vector<types::SchemeNode>& nodes = file.record.nodes;
  nodes = {{.form = Form::record, .parts = {first_field}}, {.form = Form::present}};
  nodes.resize(first_field + file.fields.size() + 1, {.form = Form::closed_tail});

  std::uint32_t row = first_field;
  for (ModuleField& field : file.fields) {
    const TopBinding& binding = field.binding;
    field.first_node = static_cast<std::uint32_t>(nodes.size());
    field.first_bound_result = static_cast<std::uint32_t>(file.record.bound_results.size());
    nodes[row] = {.form = Form::field,
                  .label = std::string(file.tree[binding.name].text),
                  .parts = {present, field.first_node, row + 1}};
    ++row;
    const types::Scheme& scheme =
        generation.scheme_of({Provider::body, binding.body.index, binding.name});
    if (scheme.nodes.front().label == types::takes_zero) {
      nodes.front().label = types::takes_zero;
    }
    for (types::SchemeNode node : scheme.nodes) {
      for (std::uint32_t& part : node.parts) {
        part += field.first_node;
      }
      nodes.push_back(std::move(node));
    }
    for (const types::BoundResult& bound : scheme.bound_results) {
      file.record.bound_results.push_back(
          {bound.output + field.first_node, bound.type + field.first_node});
    }
  }
  file.record_digest = digest_of(file.record);
}

} // namespace leat::check
