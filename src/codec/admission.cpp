#include "codec/admission.hpp"

#include "codec/kinds.hpp"
#include "value/list.hpp"
#include "value/number.hpp"
#include "value/record.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>

namespace leat::codec {

namespace {

using program::Need;
using program::Shape;
using program::ShapeId;
using program::SiteField;

bool is_opaque(const Value& value) {
  return value.kind() >= ValueKind::closure;
}

bool is_container(const Value& value) {
  return value.kind() >= ValueKind::list && value.kind() <= ValueKind::variant;
}

/// A decoder keeps a number such as `1e999`, which may be shown but never computed with.
bool is_unusable_number(const Value& value, const Shape& shape) {
  return value.is(ValueKind::floating) && !std::isfinite(value.as_float()) &&
         (shape.need != Need::variable || !shape.kind.admits(types::Head::boolean));
}

bool may_be_met_again(const Value& container) {
  return container.is_counted() && (container.object()->is_shared() || !container.is_unique());
}

std::span<const Value> parts_of(const Value& container) {
  if (container.is(ValueKind::variant)) {
    return {&container.payload(), 1};
  }
  return container.is(ValueKind::list) ? container.items() : container.values();
}

} // namespace

/// Walks a value and a site together, on a stack of its own.
class Admission::Walker {
public:
  Walker(Admission& admission, const OpaqueHook& hook)
      : admission_(admission), shapes_(admission.door_.site.shapes), hook_(hook) {}

  std::expected<Value, Refusal> walk(const Value& value, ShapeId shape) {
    visit(value, shape);
    while (!refusal_ && !frames_.empty()) {
      step();
    }
    if (refusal_) {
      return std::unexpected(std::move(*refusal_));
    }
    return std::move(new_root_).value_or(value);
  }

private:
  /// A container whose parts are being visited. Under a variable they are only searched for what
  /// is not data.
  struct Frame {
    const Value* container;
    ShapeId shape;
    /// Where its entries of `fields_` start: one for each part, if the shape has any fields.
    std::size_t first_field;
    std::size_t visited = 0;
    /// A copy with the hook's replacements, once there is one.
    std::optional<Value> changed;
  };

  using Meeting = std::tuple<std::pair<std::uint64_t, std::uint64_t>, ShapeId>;

  const SiteField* current_field(const Frame& frame) const {
    return shapes_[frame.shape].fields.empty() ? nullptr
                                               : fields_[frame.first_field + frame.visited - 1];
  }

  void step() {
    Frame& frame = frames_.back();
    const std::span<const Value> parts = parts_of(*frame.container);
    if (frame.visited == parts.size()) {
      leave();
      return;
    }
    const Value& part = parts[frame.visited++];
    const Shape& shape = shapes_[frame.shape];
    if (shape.need == Need::variable) {
      search(part, frame.shape);
    } else if (const SiteField* field = current_field(frame)) {
      if (!field->nullable || !part.is_unit() || shape.need == Need::variant) {
        visit(part, field->shape);
      }
    } else {
      visit(part, shape.inner);
    }
  }

  void visit(const Value& value, ShapeId id) {
    const Shape& shape = shapes_[id];
    if ((admissible_kinds(shape) & kind_bit(value.kind())) == 0 ||
        is_unusable_number(value, shape)) {
      refusal_ = refusal(Fault::mismatch, value, id);
    } else if (shape.need == Need::variable) {
      if (shape.fixed_by_first) {
        fix(value, id);
      } else if (shape.kind.deep && !admission_.door_.only_data) {
        search(value, id);
      }
    } else if (is_container(value)) {
      enter(value, id);
    } else if (is_opaque(value) && hook_) {
      replace(hook_(id, value));
    } else if (is_opaque(value)) {
      refusal_ = refusal(Fault::not_data, value, id);
    }
  }

  void search(const Value& value, ShapeId id) {
    if (is_opaque(value)) {
      refusal_ = refusal(Fault::not_data, value, id);
    } else if (is_container(value)) {
      enter(value, id);
    }
  }

  void fix(const Value& value, ShapeId id) {
    const Fixing fixing{.variable = shapes_[id].variable,
                        .as = is_number(value) ? Ordered::numbers : Ordered::text};
    const std::optional<Ordered> earlier = admission_.fixed(fixing.variable);
    if (!earlier) {
      admission_.known_.push_back(fixing);
      admission_.pending_.push_back(fixing);
      admission_.pending_causes_.push_back(refusal(Fault::unordered, value, id));
    } else if (*earlier != fixing.as) {
      refusal_ = refusal(Fault::unordered, value, id);
    }
  }

  void enter(const Value& container, ShapeId id) {
    if (may_be_met_again(container)) {
      if (const auto earlier = met_.find({container.identity(), id}); earlier != met_.end()) {
        if (const std::optional<Value>& changed = earlier->second) {
          replace(*changed);
        }
        return;
      }
    }
    const std::size_t first_field = fields_.size();
    if (shapes_[id].need == Need::variant) {
      match_tag(container, id);
    } else if (shapes_[id].need == Need::record || shapes_[id].need == Need::map) {
      match_fields(container, id);
    }
    frames_.push_back({.container = &container, .shape = id, .first_field = first_field});
  }

  void match_tag(const Value& variant, ShapeId id) {
    const Shape& shape = shapes_[id];
    const auto arm =
        std::ranges::find(shape.fields, variant.variant_tag().as_text(), &SiteField::name);
    if (arm == shape.fields.end() && !shape.inner) {
      refusal_ = refusal(Fault::unknown_tag, variant, id);
    }
    fields_.push_back(arm == shape.fields.end() ? nullptr : &*arm);
  }

  void match_fields(const Value& record, ShapeId id) {
    const Shape& shape = shapes_[id];
    if (shape.fields.empty() && shape.inner) {
      return;
    }
    const std::span<const Value> values = record.values();
    fields_.resize(fields_.size() + values.size());
    const std::span<const SiteField*> matched = std::span(fields_).last(values.size());
    for (const SiteField& field : shape.fields) {
      if (const Value* value = record.find(field.name)) {
        matched[static_cast<std::size_t>(value - values.data())] = &field;
      } else if (!field.optional) {
        refusal_ = refusal(Fault::missing_field, record, id);
        refusal_->field = field.name;
        refusal_->reader = field.use;
        return;
      }
    }
    const auto extra = std::ranges::find(matched, nullptr);
    if (extra != matched.end() && !shape.inner) {
      refusal_ = refusal(Fault::extra_field, record, id);
      refusal_->field = record.keys()[static_cast<std::size_t>(extra - matched.begin())].as_text();
    }
  }

  void leave() {
    Frame frame = std::move(frames_.back());
    frames_.pop_back();
    fields_.resize(frame.first_field);
    if (!frames_.empty() && may_be_met_again(*frame.container)) {
      met_.emplace(Meeting{frame.container->identity(), frame.shape}, frame.changed);
    }
    if (frame.changed) {
      replace(std::move(*frame.changed));
    }
  }

  /// Puts a value in the place that was visited last.
  void replace(Value value) {
    if (frames_.empty()) {
      new_root_ = std::move(value);
      return;
    }
    Frame& frame = frames_.back();
    if (frame.container->is(ValueKind::variant)) {
      frame.changed = Value::variant(frame.container->variant_tag(), std::move(value));
      return;
    }
    Value& copy = frame.changed ? *frame.changed : frame.changed.emplace(*frame.container);
    const std::span<Value> parts = copy.is(ValueKind::list) ? own_items(copy) : own_values(copy);
    parts[frame.visited - 1] = std::move(value);
  }

  Refusal refusal(Fault fault, const Value& found, ShapeId shape) const {
    Refusal made{.fault = fault, .found = found, .shape = shape};
    for (const Frame& frame : frames_) {
      const Value& container = *frame.container;
      if (container.is(ValueKind::list)) {
        extend_pointer(made.pointer, std::to_string(frame.visited - 1));
      } else if (container.is(ValueKind::record)) {
        extend_pointer(made.pointer, container.keys()[frame.visited - 1].as_text());
      } else {
        extend_pointer(made.pointer, container.variant_tag().as_text());
      }
      if (const SiteField* field = current_field(frame); field != nullptr && field->use) {
        made.reader = field->use;
      }
    }
    return made;
  }

  Admission& admission_;
  const Table<ShapeId, Shape>& shapes_;
  const OpaqueHook& hook_;
  std::vector<Frame> frames_;
  /// The site's field for each part of each frame, or null for a part that it does not name.
  std::vector<const SiteField*> fields_;
  /// Containers that have passed, with what replaced them.
  std::map<Meeting, std::optional<Value>> met_;
  std::optional<Value> new_root_;
  std::optional<Refusal> refusal_;
};

std::expected<Value, Refusal> Admission::check(const Value& value, ShapeId shape,
                                               const OpaqueHook& hook) {
  return Walker(*this, hook).walk(value, shape);
}

void Admission::require(const Value& value, std::string_view pointer, std::string_view origin) {
  if (auto admitted = check(value, door_.site.root); !admitted) {
    admitted.error().pointer.insert(0, pointer);
    throw refusal_failure(door_, admitted.error(), origin);
  }
}

std::optional<Ordered> Admission::fixed(std::uint32_t variable) {
  const auto known = std::ranges::find(known_, variable, &Fixing::variable);
  if (known != known_.end()) {
    return known->as;
  }
  const std::optional<Ordered> found = door_.fixings.find(door_.unit, variable);
  if (found) {
    known_.push_back({.variable = variable, .as = *found});
  }
  return found;
}

void Admission::commit() {
  if (pending_.empty()) {
    return;
  }
  if (const auto conflict = door_.fixings.add(door_.unit, pending_)) {
    throw refusal_failure(door_, pending_causes_[*conflict]);
  }
  pending_.clear();
  pending_causes_.clear();
}

Value admit(const Door& door, const Value& value, ShapeId shape, const OpaqueHook& hook) {
  Admission admission(door);
  auto admitted = admission.check(value, shape ? shape : door.site.root, hook);
  if (!admitted) {
    throw refusal_failure(door, admitted.error());
  }
  admission.commit();
  return std::move(*admitted);
}

} // namespace leat::codec
