#include "library/library.hpp"

#include <algorithm>
#include <array>

namespace leat::library {

#define LEAT_TOPIC(name) std::span<const vm::Builtin> name##_builtins();
#include "library/topics.inc"
#undef LEAT_TOPIC

namespace {

#define LEAT_TOPIC(name) Topic{#name, name##_builtins},
constexpr std::array every_topic{
#include "library/topics.inc"
};
#undef LEAT_TOPIC

vm::BuiltinTable make_table() {
  std::array<std::span<const vm::Builtin>, every_topic.size()> entries;
  std::ranges::transform(every_topic, entries.begin(),
                         [](const Topic& topic) { return topic.entries(); });
  return vm::BuiltinTable(entries);
}

} // namespace

std::span<const Topic> topics() {
  return every_topic;
}

const vm::BuiltinTable& builtins() {
  static const vm::BuiltinTable table = make_table();
  return table;
}

} // namespace leat::library
