// A leat value: two words, immutable, and cheap to copy.
//
// An operation that gives a changed value takes the old one by reference or by move. It works in
// place when no other copy exists, so move values along wherever you can.
#pragma once

#include "value/object.hpp"

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace leat {

enum class ValueKind : std::uint8_t {
  /// `()`, which is also a `null`.
  unit,
  boolean,
  integer,
  floating,
  /// An integer from a door that no Int can hold. It has only its spelling; see number.hpp.
  wide_integer,
  string,
  bytes,
  list,
  /// A record or a map.
  record,
  variant,
  /// See vm/closure.hpp for these two.
  closure,
  partial,
  capability,
  handle,
};

/// How a value is stored. The low four bits are its kind, except in a short string.
enum class Tag : std::uint8_t {
  unit = 0x00,
  boolean = 0x01,
  integer = 0x02,
  floating = 0x03,
  empty_list = 0x07,
  /// A Float spelled with a number of decimal places, which the head holds.
  padded_floating = 0x13,
  /// Added to the tag of a string; see `verbatim_string`.
  verbatim = 0x20,
  /// Plus the length. The text follows the tag, and then zeros.
  short_string = 0x40,
  /// From here on, the rest of the head points at an object.
  counted = 0x80,
  spelled_integer = 0x82,
  spelled_floating = 0x83,
  wide_integer = 0x84,
  long_string = 0x85,
  bytes = 0x86,
  list = 0x87,
  record = 0x88,
  variant = 0x89,
  closure = 0x8a,
  partial = 0x8b,
  capability = 0x8c,
  handle = 0x8d,
};

/// A worker's handle, as the layer that runs workers defines it.
class Handle : public External {};

/// Views and references that a value gives out last as long as that very `Value` stays unchanged
/// and in its place: short text lies inside it.
class Value {
public:
  /// Text of up to this many bytes is always stored in the value itself.
  static constexpr std::size_t longest_short_string = 15;

  /// `()`.
  constexpr Value() = default;

  [[gnu::always_inline]] Value(const Value& other) noexcept
      : head_(other.head_), word_(apart(other.word_)) {
    if (is_counted()) {
      object()->retain();
    }
  }

  /// Leaves `()` behind.
  [[gnu::always_inline]] Value(Value&& other) noexcept
      : head_(other.head_), word_(apart(other.word_)) {
    other.head_ = 0;
  }

  [[gnu::always_inline]] Value& operator=(const Value& other) noexcept {
    return *this = Value(other);
  }

  [[gnu::always_inline]] Value& operator=(Value&& other) noexcept {
    const std::uint64_t head = other.head_;
    const std::uint64_t word = apart(other.word_);
    other.head_ = 0;
    const std::uint64_t old_head = head_;
    head_ = head;
    word_ = word;
    release(old_head);
    return *this;
  }

  [[gnu::always_inline]] ~Value() { release(head_); }

  // Making values. Lists, records and spelled numbers have headers of their own.

  static Value boolean(bool truth) { return plain(Tag::boolean, truth ? 1U : 0U); }

  static Value integer(std::int64_t number) {
    return plain(Tag::integer, static_cast<std::uint64_t>(number));
  }

  /// The number must be finite; see `finite_float`.
  static Value floating(double number) {
    return plain(Tag::floating, std::bit_cast<std::uint64_t>(number));
  }

  static Value string(std::string_view text) {
    const std::size_t size = text.size();
    if (size > longest_short_string) {
      return long_string(text);
    }
    // The words are put together in registers: stores of single bytes would stall their next load.
    const std::uint64_t tag = static_cast<std::uint64_t>(Tag::short_string) + size;
    if (size < 8) {
      return from_words(tag | (load_few_bytes(text.data(), size) << 8U), 0);
    }
    return from_words(tag | (load_bytes<std::uint64_t>(text.data()) << 8U),
                      load_bytes<std::uint64_t>(text.data() + size - 8) >>
                          (8 * (longest_short_string - size)));
  }

  static Value bytes(std::string_view content);

  static Value empty_list() { return plain(Tag::empty_list, 0); }

  static Value empty_record();
  static Value variant(std::string_view tag);
  static Value variant(std::string_view tag, Value payload);
  static Value variant(Value tag, Value payload);
  static Value handle(std::unique_ptr<Handle> handle);

  // Reading values. Each accessor asserts the kind that it needs.

  ValueKind kind() const {
    return is_short_string() ? ValueKind::string : static_cast<ValueKind>(head_ & 0x0fU);
  }

  bool is(ValueKind wanted) const { return kind() == wanted; }

  bool is_unit() const { return tag() == Tag::unit; }

  bool as_bool() const {
    assert(is(ValueKind::boolean));
    return word_ != 0;
  }

  std::int64_t as_int() const {
    assert(is(ValueKind::integer));
    return static_cast<std::int64_t>(word_);
  }

  /// Any number, as the nearest double.
  double as_float() const {
    if (is(ValueKind::integer)) {
      return static_cast<double>(as_int());
    }
    assert(is(ValueKind::floating) || is(ValueKind::wide_integer));
    return std::bit_cast<double>(word_);
  }

  /// The content of a String or of Bytes. No zero byte follows it.
  std::string_view as_text() const {
    if (is_short_string()) {
      return {reinterpret_cast<const char*>(this) + 1, head_ & 0x0fU};
    }
    assert(is(ValueKind::string) || is(ValueKind::bytes));
    return {object<TextObject>()->bytes(), word_};
  }

  /// A list's elements.
  std::span<const Value> items() const {
    assert(is(ValueKind::list));
    if (!is_counted()) {
      return {};
    }
    return {object<ListObject>()->slots() + (word_ >> 32U), word_ & UINT32_MAX};
  }

  /// A record's keys, which are Strings, in order.
  std::span<const Value> keys() const {
    RecordObject* record = packed_record();
    return {record->keys->keys(), record->size};
  }

  /// A record's values, in the order of its keys.
  std::span<const Value> values() const {
    RecordObject* record = packed_record();
    return {record->values(), record->size};
  }

  /// A record's value for a key, or null.
  const Value* find(std::string_view key) const;
  const Value* find(const Value& key) const;

  /// A record's value for a key that its type promises. A missing key is a failure.
  const Value& field(std::string_view key) const;

  /// A variant's tag, as a String.
  const Value& variant_tag() const {
    assert(is(ValueKind::variant));
    return object<CellsObject>()->cells()[0];
  }

  const Value& payload() const {
    assert(is(ValueKind::variant));
    return object<CellsObject>()->cells()[1];
  }

  /// A variant's payload, moved out if no other copy of the variant exists.
  Value take_payload() &&;

  Handle& as_handle() const {
    assert(is(ValueKind::handle));
    return *object<Handle>();
  }

  /// Equal only for two copies of one value, for as long as both live. It lets a walk notice what
  /// it has met before.
  std::pair<std::uint64_t, std::uint64_t> identity() const { return {head_, word_}; }

  // The representation, for `value` and `vm`.

  /// Takes over one reference to the object.
  Value(Tag tag, Object* object, std::uint64_t word = 0)
      : head_((std::bit_cast<std::uint64_t>(object) << 8U) | static_cast<std::uint64_t>(tag)),
        word_(word) {}

  [[gnu::always_inline]] static Value from_words(std::uint64_t head, std::uint64_t word) {
    Value value;
    value.head_ = head;
    value.word_ = word;
    return value;
  }

  [[gnu::always_inline]] Tag tag() const { return static_cast<Tag>(head_ & 0xffU); }

  [[gnu::always_inline]] std::uint64_t head() const { return head_; }

  [[gnu::always_inline]] std::uint64_t word() const { return word_; }

  [[gnu::always_inline]] bool is_counted() const {
    return (head_ & static_cast<std::uint64_t>(Tag::counted)) != 0;
  }

  [[gnu::always_inline]] bool is_short_string() const {
    return (head_ & static_cast<std::uint64_t>(Tag::short_string)) != 0;
  }

  /// Whether this is the only reference to an object.
  bool is_unique() const { return is_counted() && object()->is_unique(); }

  template <typename Pointee = Object>
  [[gnu::always_inline]] Pointee* object() const {
    return static_cast<Pointee*>(std::bit_cast<Object*>(head_ >> 8U));
  }

  /// Replaces both words, and releases nothing.
  [[gnu::always_inline]] void overwrite(std::uint64_t head, std::uint64_t word) {
    head_ = head;
    word_ = word;
  }

  /// Becomes `()`, and releases nothing.
  [[gnu::always_inline]] void forget() { head_ = 0; }

private:
  [[gnu::always_inline]] static Value plain(Tag tag, std::uint64_t word) {
    return from_words(static_cast<std::uint64_t>(tag), word);
  }

  static Value long_string(std::string_view text);

  template <typename Word>
  static std::uint64_t load_bytes(const char* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  /// Up to 7 bytes as a word, in two loads that may overlap.
  static std::uint64_t load_few_bytes(const char* bytes, std::size_t size) {
    if (size >= 4) {
      return load_bytes<std::uint32_t>(bytes) |
             (load_bytes<std::uint32_t>(bytes + size - 4) << (8 * (size - 4)));
    }
    if (size >= 2) {
      return load_bytes<std::uint16_t>(bytes) |
             (load_bytes<std::uint16_t>(bytes + size - 2) << (8 * (size - 2)));
    }
    return size == 0 ? 0 : load_bytes<std::uint8_t>(bytes);
  }

  /// Keeps the compiler from copying both words as one vector. They were usually stored one at a
  /// time a moment ago, and a load that spans two stores stalls.
  [[gnu::always_inline]] static std::uint64_t apart(std::uint64_t word) {
    asm("" : "+r"(word));
    return word;
  }

  RecordObject* packed_record() const {
    assert(is(ValueKind::record));
    auto* record = object<RecordObject>();
    if (record->has_holes) [[unlikely]] {
      record->close_holes();
    }
    return record;
  }

  [[gnu::always_inline]] static void release(std::uint64_t head) noexcept {
    if ((head & static_cast<std::uint64_t>(Tag::counted)) != 0) {
      std::bit_cast<Object*>(head >> 8U)->release();
    }
  }

  /// The tag, in the byte that comes first in memory, and then a pointer or the start of a text.
  std::uint64_t head_ = 0;
  /// A number, a text's length, a list's offset and length, or a closure's function.
  std::uint64_t word_ = 0;
};

static_assert(std::endian::native == std::endian::little);

/// Makes a value, and all that it holds, safe to copy and drop on several threads at once. Call it
/// before another thread can see the value. It costs nothing for parts that are shared already.
///
/// Values can also be handed over whole, unshared and at no cost, through a mutex or a join, if the
/// giving thread keeps nothing that they point at: no copy of any part, and no `Keys` that built
/// them.
void share(const Value& value);

} // namespace leat
