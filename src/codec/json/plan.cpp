#include "codec/json/plan.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace leat::codec {

namespace {

constexpr KindSet number_kinds = kind_bit(ValueKind::integer) | kind_bit(ValueKind::floating) |
                                 kind_bit(ValueKind::wide_integer);
constexpr KindSet json_kinds = number_kinds | kind_bit(ValueKind::unit) |
                               kind_bit(ValueKind::boolean) | kind_bit(ValueKind::string) |
                               kind_bit(ValueKind::list) | kind_bit(ValueKind::record);
constexpr std::size_t common_slots = 4;

} // namespace

DecodePlan::DecodePlan(Admission& admission, std::span<const Value> path)
    : site_size_(admission.door().site.shapes.size()),
      slots_(site_size_ + common_slots + (2 * path.size())) {
  const program::Site& site = admission.door().site;
  Slot& unbuilt = slots_[site_size_];
  Slot& anything = slots_[site_size_ + 1];
  Slot& nothing = slots_[site_size_ + 2];
  Slot& outlined = slots_[site_size_ + 3];
  unbuilt.unobserved = true;
  anything.kinds = json_kinds;
  anything.items = anything.others = &anything;
  nothing.items = nothing.others = &unbuilt;
  outlined.items = &unbuilt;
  outlined.others = &anything;

  const auto slot_of = [&](program::ShapeId id) -> const Slot* {
    if (!id) {
      return &nothing;
    }
    const program::Shape& shape = site.shapes[id];
    const bool is_unbuilt =
        shape.unobserved && (admissible_kinds(shape) & json_kinds) == json_kinds;
    return is_unbuilt ? &unbuilt : &slots_[id.index];
  };
  for (std::size_t index = 0; index < site_size_; ++index) {
    const program::Shape& shape = site.shapes.items[index];
    Slot& slot = slots_[index];
    slot.kinds = shape.fixed_by_first ? KindSet{0} : admissible_kinds(shape);
    slot.items = slot.others =
        shape.need == program::Need::variable ? &anything : slot_of(shape.inner);
    slot.drops_others = shape.need == program::Need::record && slot.others->unobserved;
    for (const program::SiteField& field : shape.fields) {
      slot.fields.push_back({.name = field.name,
                             .slot = slot_of(field.shape),
                             .optional = field.optional,
                             .nullable = field.nullable});
    }
    std::ranges::sort(slot.fields, {}, &SlotField::name);
  }
  root_ = slot_of(site.root);

  for (std::size_t step = path.size(); step-- > 0;) {
    Slot& container = slots_[site_size_ + common_slots + (2 * step)];
    Slot& item = slots_[site_size_ + common_slots + (2 * step) + 1];
    item.only_position = list_position(path[step].as_text()).value_or(SIZE_MAX);
    item.items = root_;
    container.kinds = json_kinds;
    container.items = &item;
    container.others = &unbuilt;
    container.fields = {{.name = path[step].as_text(), .slot = root_}};
    root_ = &container;
  }
  learn_fixings(admission);
}

void DecodePlan::learn_fixings(Admission& admission) {
  for (std::size_t index = 0; index < site_size_; ++index) {
    const program::Shape& shape = admission.door().site.shapes.items[index];
    if (!shape.fixed_by_first) {
      continue;
    }
    if (const std::optional<Ordered> fixed = admission.fixed(shape.variable)) {
      const KindSet kinds = fixed == Ordered::text ? kind_bit(ValueKind::string) : number_kinds;
      slots_[index].kinds = kinds & admissible_kinds(shape);
    }
  }
}

std::optional<std::size_t> list_position(std::string_view token) {
  std::size_t position = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), position);
  if (error != std::errc() || end != token.end() || (token.size() > 1 && token.front() == '0')) {
    return std::nullopt;
  }
  return position;
}

} // namespace leat::codec
