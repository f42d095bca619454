#include "value/value.hpp"

#include "value/layout.hpp"

#include <new>

namespace leat {

Value Value::long_string(std::string_view text) {
  return {Tag::long_string, new_text(text, text.size()), text.size()};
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
