#include "vm/operations.hpp"

#include "value/failure.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace leat::vm {

namespace {

/// Text up to this long is put together on the stack, and allocated once.
constexpr std::size_t longest_staged_text = 512;

std::string count_elements(std::size_t count) {
  return fmt::format("{} element{}", count, count == 1 ? "" : "s");
}

Failure out_of_range(const Value& list, std::int64_t index) {
  const std::size_t size = list.items().size();
  if (size == 0) {
    return Failure(failures::out_of_range,
                   fmt::format("index {} is out of range: the list is empty", index),
                   "`??` gives a default");
  }
  return Failure(
      failures::out_of_range,
      fmt::format("index {} is out of range: the list has {}", index, count_elements(size)),
      fmt::format("the first is at 0, and the last at {} or -1; `??` gives a default", size - 1));
}

} // namespace

Value join_scalars(std::span<Value> scalars) {
  Value text = Value::string("");
  if (!scalars.empty() && scalars[0].is(ValueKind::string) &&
      scalars[0].as_text().size() > longest_staged_text / 2) {
    text = std::move(scalars[0]);
    scalars = scalars.subspan(1);
  }
  std::array<char, longest_staged_text> staged;
  std::size_t size = 0;
  for (Value& scalar : scalars) {
    const ScalarText piece(scalar);
    if (piece.view().size() <= staged.size() - size) {
      size += piece.view().copy(staged.data() + size, piece.view().size());
    } else {
      append_text(text, {staged.data(), std::exchange(size, 0)});
      append_text(text, piece.view());
    }
    scalar = Value();
  }
  if (!text.is_counted() && text.as_text().empty()) {
    return Value::string({staged.data(), size});
  }
  append_text(text, {staged.data(), size});
  return text;
}

void turn_into_words(Value& list) {
  if (!std::ranges::all_of(list.items(),
                           [](const Value& item) { return item.is(ValueKind::string); })) {
    for (Value& item : own_items(list)) {
      item = scalar_string(std::move(item));
    }
  }
}

void merge_fields(Value& record, Value more, bool nulls_replace) {
  if (field_count(record) == 0) {
    record = std::move(more);
    return;
  }
  for (std::size_t at = 0; at < more.keys().size(); ++at) {
    const Value& key = more.keys()[at];
    const Value& value = more.values()[at];
    if (nulls_replace || !value.is_unit() || !has_field(record, key)) {
      set_field(record, key, value);
    }
  }
}

void update_place(Value& root, std::span<const Value> path, Value replacement) {
  Value* place = &root;
  for (const Value& step : path) {
    if (step.is(ValueKind::integer)) {
      const std::size_t position = position_of_index(step.as_int(), place->items().size());
      if (position >= place->items().size()) {
        throw out_of_range(*place, step.as_int());
      }
      place = &own_items(*place)[position];
      continue;
    }
    if (!has_field(*place, step)) {
      Failure failure = missing_key(*place, step.as_text());
      failure.diagnostic.hint =
          "`updated` replaces only what exists; `[...$map, $key: $value]` adds a key";
      throw std::move(failure);
    }
    place = &field_slot(*place, step);
  }
  *place = std::move(replacement);
}

Value map_items(const State& state, Value list, BuiltinBody body, Call& call) {
  const std::size_t size = list.items().size();
  Value results = reserved_list(size);
  Host& host = call.host();
  Value& argument = call[0];
  for (std::size_t position = 0; position < size && !state.returned_failure; ++position) {
    host.poll();
    prefetch_ahead(list.items(), position);
    argument = take_item(list, position);
    push_reserved(results, body(call));
  }
  argument = Value();
  return results;
}

Position fail_missing_key(State& state, const Value& record, const Value& key) {
  state.returned_failure = missing_key(record, key.as_text());
  return catch_returned_failure(state);
}

Position fail_out_of_range(State& state, const Value& list, std::int64_t index) {
  state.returned_failure = out_of_range(list, index);
  return catch_returned_failure(state);
}

void fail_pattern_length(const Value& list, std::size_t wanted, bool allows_more) {
  const std::size_t size = list.items().size();
  throw Failure(failures::pattern_length,
                fmt::format("this pattern needs {} {}, but the list has {}",
                            allows_more ? "at least" : "exactly", count_elements(wanted), size),
                size > wanted
                    ? "end the pattern with `...rest` to allow more"
                    : "test `length` first, or index the list and give a default with `??`");
}

} // namespace leat::vm
