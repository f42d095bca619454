// Records and maps, which are one kind of value: a table of keys in order, and a value for each.
#pragma once

#include "value/failure.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace leat {

/// An ordered set of texts. Records made from one `Keys` share its table, so a decoder keeps one
/// for each shape that it meets. Copies are cheap, and adding to one leaves the others as they
/// were.
class Keys {
public:
  Keys();
  Keys(std::initializer_list<std::string_view> texts);

  static Keys of(const Value& record);

  /// The Strings, in order.
  std::span<const Value> names() const { return {table()->keys(), table()->size}; }

  std::size_t size() const { return table()->size; }

  std::optional<std::size_t> find(const Value& key) const;

  /// The key's position, which is the old `size()` if it is new. Amortised O(1).
  std::size_t add(const Value& key);

  /// Adds a few dozen keys, and gives their positions. In a large table that is faster than adding
  /// each, as the processor waits for all their places at once.
  void add_all(std::span<const Value> keys, std::span<std::size_t> positions);

  /// A record of one value for each key. The values are moved from.
  Value make_record(std::span<Value> values) const;

  /// The same, with the value that `make` gives for each position.
  template <typename Make>
  Value make_record_with(Make make) const {
    Value record = blank_record();
    Value* const values = record.object<RecordObject>()->values();
    for (std::size_t position = 0, count = size(); position < count; ++position) {
      new (values + position) Value(make(position));
    }
    return record;
  }

  /// The same, with every value `()`, to be filled through `own_values`.
  Value blank_record() const;

  /// The same keys in a table that any thread may use. It is one that lasts for good, and costs no
  /// counting, until the process has a few megabytes of those; after that it is merely shared.
  Keys interned() const;

  /// Equal for records that share a table, for as long as a `Keys` of it is held.
  const void* identity() const { return table(); }

private:
  explicit Keys(KeysObject* table) : holder_(Tag::record, table) {}

  KeysObject* table() const { return holder_.object<KeysObject>(); }

  /// Only counts the table; it is never given out.
  Value holder_;
};

/// As in `make_record({{"pid", Value::integer(7)}, {"desc", text}})`. For many records of one
/// shape, `Keys` is faster and smaller.
Value make_record(std::initializer_list<std::pair<std::string_view, Value>> fields);

/// The place of a key's value, to be changed. A new key is added at the end, holding `()`.
/// Amortised O(1) if no other copy of the record exists.
Value& field_slot(Value& record, const Value& key);

inline void set_field(Value& record, const Value& key, Value value) {
  field_slot(record, key) = std::move(value);
}

inline void set_field(Value& record, std::string_view key, Value value) {
  set_field(record, Value::string(key), std::move(value));
}

/// The value of a field that may be left out, or null. A `null` from a door is as good as absent.
inline const Value* given_field(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr && !value->is_unit() ? value : nullptr;
}

/// These two leave the holes of removed fields alone, so they are O(1) between removals too.
bool has_field(const Value& record, const Value& key);

inline std::size_t field_count(const Value& record) {
  assert(record.is(ValueKind::record));
  const KeysObject* keys = record.object<RecordObject>()->keys;
  return keys->size - keys->holes;
}

/// Amortised O(1) if no other copy of the record exists. Does nothing if the key is not there.
void remove_field(Value& record, const Value& key);

/// The values, to be changed or moved from. They are copied first if another record can see them.
std::span<Value> own_values(Value& record);

/// The key that this one may be a misspelling of. A very large map has none.
std::optional<std::string_view> nearest_key(const Value& record, std::string_view key);

/// The failure for a key that a map lacks. It suggests a near key, and lists some that exist.
Failure missing_key(const Value& record, std::string_view key);

} // namespace leat
