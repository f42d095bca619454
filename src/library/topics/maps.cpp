// Taking maps apart, and building them from lists. Keys stay in the order that they first came.
#include "library/library.hpp"
#include "value/heap.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace leat::library {
namespace {

Value map_keys(vm::Call& call) {
  return make_list(call[0].keys());
}

Value values_of(Value map) {
  return map.is_unique() ? move_to_list(own_values(map)) : make_list(map.values());
}

Value list_values(vm::Call& call) {
  return values_of(call.take(0));
}

Value list_entries_of_map(vm::Call& call) {
  static const Keys entry_keys = Keys{"key", "value"}.interned();
  const Keys keys = Keys::of(call[0]);
  Value entries = values_of(call.take(0));
  std::size_t position = 0;
  for (Value& item : own_items(entries)) {
    std::array fields{keys.names()[position++], std::move(item)};
    item = entry_keys.make_record(fields);
  }
  return entries;
}

Value has_key(vm::Call& call) {
  return Value::boolean(has_field(call[1], call[0]));
}

Value without_key(vm::Call& call) {
  remove_field(call[1], call[0]);
  return call.take(1);
}

Value map_values(vm::Call& call) {
  for (Value& value : own_values(call[1])) {
    value = call.apply(call[0], std::move(value));
  }
  return call.take(1);
}

/// Calls `add` with each element's position and the place of its key, which at first holds `()`.
template <typename FindKeys, typename Add>
Value gather_by_key(std::span<const Value> items, FindKeys find_keys, Add add) {
  constexpr std::size_t batch_size = 64;
  Keys keys;
  heap::Vector<Value> values;
  std::array<Value, batch_size> batch;
  std::array<std::size_t, batch_size> places{};
  for (std::size_t first = 0; first < items.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, items.size() - first);
    find_keys(items.subspan(first, count), batch);
    for (Value& key : std::span(batch).first(count)) {
      if (!key.is(ValueKind::string)) {
        key = scalar_string(std::move(key));
      }
    }
    keys.add_all(std::span(batch).first(count), places);
    values.resize(keys.size());
    for (std::size_t at = 0; at < count; ++at) {
      add(first + at, values[places[at]]);
    }
  }
  return keys.make_record(values);
}

template <typename Add>
Value gather_by_block(vm::Call& call, Add add) {
  const auto find_keys = [&](std::span<const Value> items, std::span<Value> keys) {
    call.machine().apply_each(call[0], items, keys);
  };
  return gather_by_key(call[1].items(), find_keys, add);
}

Value from_entries(vm::Call& call) {
  const std::span<const Value> entries = call[0].items();
  const auto find_keys = [&](std::span<const Value> some, std::span<Value> keys) {
    call.host().poll();
    std::ranges::transform(some, keys.begin(),
                           [](const Value& entry) { return entry.field("key"); });
  };
  return gather_by_key(entries, find_keys, [&](std::size_t position, Value& latest) {
    latest = entries[position].field("value");
  });
}

Value group_by(vm::Call& call) {
  return gather_by_block(call, [&](std::size_t position, Value& group) {
    if (group.is_unit()) {
      group = Value::empty_list();
    }
    push_back(group, take_item(call[1], position));
  });
}

Value count_by(vm::Call& call) {
  return gather_by_block(call, [](std::size_t /*position*/, Value& count) {
    count = Value::integer(count.is_unit() ? 1 : count.as_int() + 1);
  });
}

Value index_by(vm::Call& call) {
  return gather_by_block(
      call, [&](std::size_t position, Value& latest) { latest = take_item(call[1], position); });
}

constexpr auto map_entries = std::to_array<vm::Builtin>({
    {.signature = {"keys", "Map a -> [String]"},
     .summary = "Gives a map's keys, in order.",
     .example = R"(keys ["web": 80, "db": 5432] | to-json)",
     .output = "[\"web\",\"db\"]\n",
     .body = map_keys},
    {.signature = {"values", "Map a -> [a]"},
     .summary = "Gives a map's values, in the order of its keys.",
     .example = R"(values ["web": 80, "db": 5432] | to-json)",
     .output = "[80,5432]\n",
     .body = list_values},
    {.signature = {"entries", "Map a -> [[key: String, value: a]]"},
     .summary = "Gives a record for each key of a map.",
     .example = R"(for !{entries ["web": 80, "db": 5432]} { |e| echo $e[key] $e[value] })",
     .output = "web 80\ndb 5432\n",
     .body = list_entries_of_map},
    {.signature = {"from-entries", "[[key: k:scalar, value: a, ...r]] -> Map a"},
     .summary = "Builds a map from records like those of `entries`; a later one wins.",
     .example = "[[key: 'web', value: 80], [key: 'db', value: 5432]] | from-entries | to-json",
     .output = "{\"web\":80,\"db\":5432}\n",
     .body = from_entries},
    {.signature = {"has", "String -> Map a -> Bool"},
     .summary = "Says whether a map has the key.",
     .example = R"(echo !{has db ["web": 80]})",
     .output = "false\n",
     .body = has_key},
    {.signature = {"without", "String -> Map a -> Map a"},
     .summary = "Gives the map without the key, which need not be there.",
     .example = R"(["web": 80, "db": 5432] | without db | to-json)",
     .output = "{\"web\":80}\n",
     .body = without_key},
    {.signature = {"map-values", "{a -> F[i,o] kept b} -> Map a -> F[i,o] Map b"},
     .summary = "Replaces each value of a map by the block's result for it.",
     .example = R"(["web": 80] | map-values { |port| $[port + 8000] } | to-json)",
     .output = "{\"web\":8080}\n",
     .body = map_values},
    {.signature = {"group-by", "{a -> F[i,o] kept k:scalar} -> [a] -> F[i,o] Map [a]"},
     .summary = "Gathers a list's elements under the key that the block gives for each.",
     .example = "[a.c, b.h, c.c] | group-by $path-extension | to-json",
     .output = "{\"c\":[\"a.c\",\"c.c\"],\"h\":[\"b.h\"]}\n",
     .body = group_by},
    {.signature = {"count-by", "{a -> F[i,o] kept k:scalar} -> [a] -> F[i,o] Map Int"},
     .summary = "Counts a list's elements under the key that the block gives for each.",
     .example = "[a.c, b.h, c.c] | count-by $path-extension | to-json",
     .output = "{\"c\":2,\"h\":1}\n",
     .body = count_by},
    {.signature = {"index-by", "{a -> F[i,o] kept k:scalar} -> [a] -> F[i,o] Map a"},
     .summary = "Files each element under the key that the block gives for it; a later one wins.",
     .example = "let users = [[id: 'u7', name: 'Ada']] | index-by { |user| $user[id] }\n"
                "echo $users[u7][name]",
     .output = "Ada\n",
     .body = index_by},
    {.signature = {"updated", "a -> b -> a", program::Lowering::update},
     .summary = "Copies a value, with the existing place that a path names replaced.",
     .example = "let service = [name: 'web', ports: [80, 443]]\n"
                "updated $service[ports][0] 8080 | to-json",
     .output = "{\"name\":\"web\",\"ports\":[8080,443]}\n"},
});

} // namespace

std::span<const vm::Builtin> maps_builtins() {
  return map_entries;
}

} // namespace leat::library
