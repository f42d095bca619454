#include "codec/json/builder.hpp"

#include "value/record.hpp"

#include <algorithm>

namespace leat::codec {

void ValueBuilder::reset() {
  skipping_ = 0;
  expected_ = &plan_.root();
  is_nullable_ = false;
  is_doubtful_ = false;
  next_ = &no_guess_;
  inside_ = &likely_outermost_;
  values_.clear();
  frames_.clear();
}

const Slot* ValueBuilder::unusual_slot_for(ValueKind kind) {
  const Slot* slot = expected_;
  if (slot->only_position) {
    slot = slot->only_position == parts().size() ? slot->items : &plan_.unobserved();
  }
  if (slot->unobserved) {
    values_.push_back(kind == ValueKind::unit ? Value() : Value::boolean(true));
    return nullptr;
  }
  if (kind != ValueKind::unit || !is_nullable_) {
    doubt();
  }
  const KindSet kinds = slot->kinds.load(std::memory_order_relaxed);
  return (kinds & kind_bit(kind)) != 0 ? slot : &plan_.outline();
}

KeyNode* ValueBuilder::unexpected_key(std::string_view key) {
  Frame& frame = frames_.back();
  if (frame.first_pair == no_pairs) {
    if (KeyNode* node = tree_.child(*frame.keys, key)) {
      *next_ = node;
      return node;
    }
    frame.first_pair = values_.size();
    next_ = &no_guess_;
  }
  const KeyRole role = role_of_key(*frame.keys->record, key);
  expected_ = role.slot;
  is_nullable_ = role.nullable;
  values_.push_back(Value::string(key));
  return nullptr;
}

/// It keeps even the dropped keys, since a refusal may want to suggest one.
Value ValueBuilder::irregular_record() {
  const Frame& frame = frames_.back();
  Value record = Value::empty_record();
  std::size_t next = frame.first_value;
  for (const KeyNode* node : keys_up_to(*frame.keys)) {
    set_field(record, node->key,
              node->role.dropped ? Value::boolean(true) : std::move(values_[next++]));
  }
  for (; next < values_.size(); next += 2) {
    set_field(record, values_[next], std::move(values_[next + 1]));
  }
  const auto is_missing = [&](const SlotField& field) {
    return !field.optional && record.find(field.name) == nullptr;
  };
  if (std::ranges::any_of(frame.keys->record->fields, is_missing)) {
    doubt();
  } else if (frame.first_pair == no_pairs && record.keys().size() == frame.keys->length) {
    tree_.note_end(*frame.keys);
  }
  return record;
}

} // namespace leat::codec
