#include "value/record.hpp"

#include "base/text.hpp"
#include "value/key_table.hpp"
#include "value/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <vector>

namespace leat {

namespace {

constexpr std::size_t most_fields_kept_packed = 32;
constexpr std::size_t most_keys_listed = 8;

/// The caller makes a value for each key.
RecordObject* new_record(KeysObject* table, std::size_t capacity) {
  auto* record = new_object<RecordObject>(capacity);
  table->retain();
  record->keys = table;
  record->size = table->size;
  return record;
}

/// Makes the record unique, with room for `spare` more values.
RecordObject* own_record(Value& value, std::size_t spare) {
  auto* record = value.object<RecordObject>();
  if (!record->is_unique()) {
    RecordObject* copy = new_record(record->keys, record->size + spare);
    std::uninitialized_copy_n(record->values(), record->size, copy->values());
    value = Value(Tag::record, copy);
    return copy;
  }
  if (const std::size_t needed = record->size + spare; needed > record->capacity) {
    record = grow_object(record, grown_capacity(needed));
    repoint(value, Tag::record, record);
  }
  return record;
}

/// A key's position, which stays the same when the record is made unique.
std::size_t position_to_change(const Value& value, const Value& key) {
  assert(value.is(ValueKind::record));
  auto* record = value.object<RecordObject>();
  if (record->has_holes && !record->is_unique()) {
    record->close_holes();
  }
  return key_position(record->keys, key);
}

std::string quote_key(std::string_view key) {
  return fmt::format("`{}`", excerpt(key, 40));
}

std::string list_keys(std::span<const Value> keys) {
  std::string listed;
  for (const Value& key : keys.first(std::min(keys.size(), most_keys_listed))) {
    listed += (listed.empty() ? "" : ", ") + quote_key(key.as_text());
  }
  if (keys.size() > most_keys_listed) {
    listed += fmt::format(" and {} more", keys.size() - most_keys_listed);
  }
  return listed;
}

} // namespace

Keys::Keys() : Keys(empty_key_table()) {}

Keys::Keys(std::initializer_list<std::string_view> texts) : Keys() {
  for (const std::string_view text : texts) {
    add(Value::string(text));
  }
}

Keys Keys::of(const Value& record) {
  auto* object = record.object<RecordObject>();
  object->close_holes();
  KeysObject* keys = object->keys;
  keys->retain();
  return Keys(keys);
}

std::optional<std::size_t> Keys::find(const Value& key) const {
  const std::size_t position = key_position(table(), key);
  return position == no_position ? std::nullopt : std::optional(position);
}

std::size_t Keys::add(const Value& key) {
  if (const std::optional<std::size_t> position = find(key)) {
    return *position;
  }
  KeysObject* keys = table();
  try {
    add_new_key(keys, key);
  } catch (const std::bad_alloc&) {
    // The table may have moved even so.
    repoint(holder_, Tag::record, keys);
    throw;
  }
  repoint(holder_, Tag::record, keys);
  return size() - 1;
}

void Keys::add_all(std::span<const Value> keys, std::span<std::size_t> positions) {
  prefetch_keys(table(), keys);
  std::ranges::transform(keys, positions.begin(), [this](const Value& key) { return add(key); });
}

Value Keys::make_record(std::span<Value> values) const {
  assert(values.size() == size());
  RecordObject* record = new_record(table(), values.size());
  std::uninitialized_move_n(values.data(), values.size(), record->values());
  return {Tag::record, record};
}

Value Keys::blank_record() const {
  RecordObject* record = new_record(table(), size());
  std::uninitialized_default_construct_n(record->values(), size());
  return {Tag::record, record};
}

Keys Keys::interned() const {
  return Keys(intern_key_table(table()));
}

Value Value::empty_record() {
  return {Tag::record, new_record(empty_key_table(), 0)};
}

const Value* Value::find(std::string_view key) const {
  const std::size_t position = key_position(packed_record()->keys, key);
  return position == no_position ? nullptr : object<RecordObject>()->values() + position;
}

const Value* Value::find(const Value& key) const {
  const std::size_t position = key_position(packed_record()->keys, key);
  return position == no_position ? nullptr : object<RecordObject>()->values() + position;
}

const Value& Value::field(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) {
    throw missing_key(*this, key);
  }
  return *value;
}

Value make_record(std::initializer_list<std::pair<std::string_view, Value>> fields) {
  Value record(Tag::record, new_record(empty_key_table(), fields.size()));
  for (const auto& [key, value] : fields) {
    set_field(record, key, value);
  }
  return record;
}

Value& field_slot(Value& record, const Value& key) {
  const std::size_t position = position_to_change(record, key);
  if (position != no_position) {
    return own_record(record, 0)->values()[position];
  }
  RecordObject* object = own_record(record, 1);
  add_new_key(object->keys, key);
  return *new (object->values() + object->size++) Value();
}

bool has_field(const Value& record, const Value& key) {
  return key_position(record.object<RecordObject>()->keys, key) != no_position;
}

void remove_field(Value& record, const Value& key) {
  const std::size_t position = position_to_change(record, key);
  if (position == no_position) {
    return;
  }
  RecordObject* object = own_record(record, 0);
  remove_key(object->keys, position);
  object->values()[position] = Value();
  object->has_holes = true;
  // Closing holes costs as much as the table is large, so it waits until they have paid for that.
  if (object->keys->capacity <= most_fields_kept_packed ||
      object->keys->holes > object->keys->capacity / 2) {
    object->close_holes();
  }
}

void RecordObject::close_holes() {
  if (has_holes) {
    close_key_holes(keys, values());
    size = keys->size;
    has_holes = false;
  }
}

std::span<Value> own_values(Value& record) {
  assert(record.is(ValueKind::record));
  record.object<RecordObject>()->close_holes();
  return held_values(own_record(record, 0));
}

std::optional<std::string_view> nearest_key(const Value& record, std::string_view key) {
  // So many keys are data rather than names, and a script may miss one of them at every turn.
  constexpr std::size_t most_keys_compared = 500;
  if (record.keys().size() > most_keys_compared) {
    return std::nullopt;
  }
  std::vector<std::string_view> names(record.keys().size());
  std::ranges::transform(record.keys(), names.begin(), &Value::as_text);
  return nearest_name(key, names);
}

Failure missing_key(const Value& record, std::string_view key) {
  const std::span<const Value> keys = record.keys();
  std::string hint = keys.empty() ? "the map is empty" : "its keys are " + list_keys(keys);
  if (const std::optional<std::string_view> near = nearest_key(record, key)) {
    hint = fmt::format("did you mean {}? {}", quote_key(*near), hint);
  } else {
    hint += "; `??` gives a default";
  }
  return {failures::missing_key, fmt::format("this map has no key {}", quote_key(key)), hint};
}

} // namespace leat
