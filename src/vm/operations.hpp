// What instructions do to data, where that is too long or too rare to stand in the interpreter.
#pragma once

#include "value/value.hpp"
#include "vm/builtin.hpp"
#include "vm/state.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace leat::vm {

/// The text of the scalars, which are taken. A first one that is long text grows in place.
Value join_scalars(std::span<Value> scalars);

void turn_into_words(Value& list);

void merge_fields(Value& record, Value more, bool nulls_replace);

/// The path holds a text for each field and an Int for each element.
void update_place(Value& root, std::span<const Value> path, Value replacement);

/// The position that an index names, which is past the end if there is none.
inline std::size_t position_of_index(std::int64_t index, std::size_t size) {
  return static_cast<std::size_t>(index) + (index < 0 ? size : 0);
}

/// Scripts often recover from these two, so they are thrown only if `catch_returned_failure` must.
[[gnu::cold]] Position fail_missing_key(State& state, const Value& record, const Value& key);
[[gnu::cold]] Position fail_out_of_range(State& state, const Value& list, std::int64_t index);

[[noreturn]] void fail_pattern_length(const Value& list, std::size_t wanted, bool allows_more);

/// The builtin's result for each item. The call has one argument, which this sets. It stops at a
/// returned failure.
Value map_items(const State& state, Value list, BuiltinBody body, Call& call);

} // namespace leat::vm
