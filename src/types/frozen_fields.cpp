#include "types/frozen_fields.hpp"

namespace leat::types {

std::optional<std::uint32_t> FrozenFields::find(const Scheme& scheme, std::string_view label) {
  if (label.empty() || scheme.nodes[0].form != Form::record) {
    return std::nullopt;
  }
  const auto [record, is_new] = records_.try_emplace(&scheme);
  auto& fields = record->second;
  const SchemeNode* row = &scheme.nodes[scheme.nodes[0].parts[0]];
  for (; is_new && row->form == Form::field; row = &scheme.nodes[row->parts[2]]) {
    if (scheme.nodes[row->parts[0]].form == Form::present) {
      fields.emplace(row->label, row->parts[1]);
    }
  }
  const auto field = fields.find(label);
  return field == fields.end() ? std::nullopt : std::optional(field->second);
}

} // namespace leat::types
