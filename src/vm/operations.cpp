#include "vm/operations.hpp"

#include "value/failure.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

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

} // namespace

Value join_scalars(std::span<Value> scalars) {
  std::size_t next = 0;
  Value text;
  if (!scalars.empty() && scalars[0].is(ValueKind::string) &&
      scalars[0].as_text().size() > longest_staged_text / 2) {
    text = std::move(scalars[next++]);
    append_text(text, "");
  } else {
    std::array<char, longest_staged_text> staged;
    std::size_t size = 0;
    for (; next < scalars.size(); ++next) {
      const ScalarText piece(scalars[next]);
      if (piece.view().size() > staged.size() - size) {
        break;
      }
      size += piece.view().copy(staged.data() + size, piece.view().size());
      scalars[next] = Value();
    }
    text = Value::string({staged.data(), size});
  }
  for (Value& scalar : scalars.subspan(next)) {
    append_text(text, ScalarText(scalar).view());
    scalar = Value();
  }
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
  if (record.keys().empty()) {
    record = std::move(more);
    return;
  }
  for (std::size_t at = 0; at < more.keys().size(); ++at) {
    const Value& key = more.keys()[at];
    const Value& value = more.values()[at];
    if (nulls_replace || !value.is_unit() || record.find(key) == nullptr) {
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
        fail_out_of_range(*place, step.as_int());
      }
      place = &own_items(*place)[position];
      continue;
    }
    const Value* found = place->find(step);
    if (found == nullptr) {
      Failure failure = missing_key(*place, step.as_text());
      failure.diagnostic.hint =
          "`updated` replaces only what exists; `[...$map, $key: $value]` adds a key";
      throw std::move(failure);
    }
    const auto position = static_cast<std::size_t>(found - place->values().data());
    place = &own_values(*place)[position];
  }
  *place = std::move(replacement);
}

void fail_missing_key(const Value& record, const Value& key) {
  throw missing_key(record, key.as_text());
}

void fail_out_of_range(const Value& list, std::int64_t index) {
  const std::size_t size = list.items().size();
  if (size == 0) {
    throw Failure(failures::out_of_range,
                  fmt::format("index {} is out of range: the list is empty", index),
                  "`??` gives a default");
  }
  throw Failure(
      failures::out_of_range,
      fmt::format("index {} is out of range: the list has {}", index, count_elements(size)),
      fmt::format("the first is at 0, and the last at {} or -1; `??` gives a default", size - 1));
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
