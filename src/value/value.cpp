#include "value/value.hpp"

#include "value/layout.hpp"

#include <cstring>
#include <new>

namespace leat {

namespace {

template <typename Word>
std::uint64_t load_bytes(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Up to 7 bytes as a word, in two loads that may overlap.
std::uint64_t load_few_bytes(const char* bytes, std::size_t size) {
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

} // namespace

Value Value::string(std::string_view text) {
  const std::size_t size = text.size();
  if (size > longest_short_string) {
    return {Tag::long_string, new_text(text, size), size};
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

Value Value::bytes(std::string_view content) {
  return {Tag::bytes, new_text(content, content.size()), content.size()};
}

Value Value::variant(std::string_view tag) {
  return variant(string(tag), Value());
}

Value Value::variant(std::string_view tag, Value payload) {
  return variant(string(tag), std::move(payload));
}

Value Value::variant(Value tag, Value payload) {
  CellsObject* object = new_cells(2);
  new (object->cells()) Value(std::move(tag));
  new (object->cells() + 1) Value(std::move(payload));
  return {Tag::variant, object};
}

Value Value::handle(std::unique_ptr<Handle> handle) {
  return {Tag::handle, handle.release()};
}

Value Value::take_payload() && {
  if (is_unique()) {
    return std::move(object<CellsObject>()->cells()[1]);
  }
  return payload();
}

} // namespace leat
