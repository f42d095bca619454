#include "value/text.hpp"

#include "value/layout.hpp"
#include "value/number.hpp"

#include <array>
#include <functional>
#include <new>

namespace leat {

namespace {

constexpr std::size_t round_to_granule(std::size_t capacity) {
  return heap::class_of(capacity) * heap::granule;
}

void append_to_short_text(Value& text, std::string_view more) {
  const std::string_view start = text.as_text();
  const std::size_t size = start.size() + more.size();
  if (size <= Value::longest_short_string) {
    std::array<char, Value::longest_short_string> joined{};
    more.copy(joined.data() + start.copy(joined.data(), start.size()), more.size());
    text = Value::string({joined.data(), size});
    return;
  }
  TextObject* object = new_text(start, size);
  more.copy(object->bytes() + start.size(), more.size());
  object->used = static_cast<std::uint32_t>(size);
  repoint(text, Tag::long_string, object, size);
}

} // namespace

TextObject* new_text(std::string_view text, std::size_t capacity) {
  if (capacity > largest_size) {
    fail_too_large();
  }
  capacity = round_to_granule(capacity);
  auto* object = new (heap::allocate(sizeof(TextObject) + capacity)) TextObject;
  object->used = static_cast<std::uint32_t>(text.size());
  object->capacity = static_cast<std::uint32_t>(capacity);
  text.copy(object->bytes(), text.size());
  return object;
}

void append_text(Value& text, std::string_view more) {
  if (!text.is_counted()) {
    append_to_short_text(text, more);
    return;
  }
  auto* object = text.object<TextObject>();
  const std::size_t length = text.word();
  const std::size_t size = length + more.size();
  const bool unique = object->is_unique();
  // The bytes after `used` belong to no one, so even a text that others hold may claim them.
  const bool owns_the_end = unique || (!object->is_shared() && object->used == length);
  const bool is_own_part =
      std::less_equal()(static_cast<const char*>(object->bytes()), more.data()) &&
      std::less()(more.data(), static_cast<const char*>(object->bytes()) + object->capacity);
  Value old;
  if (!owns_the_end || size > object->capacity) {
    const std::size_t capacity = round_to_granule(owns_the_end ? grown_capacity(size) : size);
    if (unique && !is_own_part) {
      object = static_cast<TextObject*>(
          heap::grow(object, sizeof(TextObject) + object->capacity, sizeof(TextObject) + capacity));
      object->capacity = static_cast<std::uint32_t>(capacity);
    } else {
      object = new_text(text.as_text(), capacity);
      old = std::move(text);
    }
  }
  more.copy(object->bytes() + length, more.size());
  object->used = static_cast<std::uint32_t>(size);
  repoint(text, Tag::long_string, object, size);
}

Value blank_string(std::size_t size) {
  if (size <= Value::longest_short_string) {
    return Value::from_words(static_cast<std::uint64_t>(Tag::short_string) + size, 0);
  }
  TextObject* object = new_text("", size);
  object->used = static_cast<std::uint32_t>(size);
  return {Tag::long_string, object, size};
}

Value as_string(Value text) {
  if (text.as_text().size() <= Value::longest_short_string) {
    return Value::string(text.as_text());
  }
  repoint(text, Tag::long_string, text.object(), text.word());
  return text;
}

Value as_bytes(Value text) {
  if (!text.is_counted()) {
    return Value::bytes(text.as_text());
  }
  repoint(text, Tag::bytes, text.object(), text.word());
  return text;
}

void shorten_text(Value& text, std::size_t size) {
  if (size <= Value::longest_short_string) {
    text = Value::string(text.as_text().substr(0, size));
  } else if (size < text.as_text().size()) {
    repoint(text, Tag::long_string, text.object(), size);
  }
}

std::span<char> own_bytes(Value& text) {
  if (is_verbatim(text) || (text.is_counted() && !text.is_unique())) {
    text = Value::string(text.as_text());
  }
  return {const_cast<char*>(text.as_text().data()), text.as_text().size()};
}

Value verbatim_string(std::string_view text) {
  Value value = Value::string(text);
  value.overwrite(value.head() | static_cast<std::uint64_t>(Tag::verbatim), value.word());
  return value;
}

ScalarText::ScalarText(const Value& scalar) {
  switch (scalar.kind()) {
  case ValueKind::boolean:
    view_ = scalar.as_bool() ? "true" : "false";
    break;
  case ValueKind::integer:
  case ValueKind::floating:
  case ValueKind::wide_integer:
    view_ = number_text(scalar, digits_);
    break;
  default:
    view_ = scalar.as_text();
    break;
  }
}

void write_scalar(std::string& out, const Value& scalar) {
  out += ScalarText(scalar).view();
}

std::string scalar_text(const Value& scalar) {
  return std::string(ScalarText(scalar).view());
}

Value scalar_string(Value scalar) {
  if (scalar.is(ValueKind::string)) {
    return scalar;
  }
  return Value::string(ScalarText(scalar).view());
}

} // namespace leat
