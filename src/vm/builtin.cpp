#include "vm/builtin.hpp"

#include <utility>

namespace leat::vm {

BuiltinTable::BuiltinTable(std::span<const std::span<const Builtin>> topics) {
  for (const std::span<const Builtin> topic : topics) {
    for (const Builtin& entry : topic) {
      const std::size_t length = entry.signature.name.size();
      if (length >= first_of_length_.size()) {
        first_of_length_.resize(length + 1);
      }
      next_of_length_.push_back(
          std::exchange(first_of_length_[length], program::BuiltinId(entries_.size())));
      entries_.push_back(&entry);
    }
  }
}

program::BuiltinId BuiltinTable::find(std::string_view name) const {
  program::BuiltinId id =
      name.size() < first_of_length_.size() ? first_of_length_[name.size()] : program::BuiltinId();
  while (id && signature(id).name != name) {
    id = next_of_length_[id.index];
  }
  return id;
}

} // namespace leat::vm
