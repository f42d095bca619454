// Making, cutting, searching and reshaping lists.
#include "base/text.hpp"
#include "library/library.hpp"
#include "library/sizes.hpp"
#include "value/character_places.hpp"
#include "value/compare.hpp"
#include "value/heap.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace leat::library {
namespace {

/// Text is measured in bytes.
std::size_t stored_size(const Value& sized) {
  if (sized.is(ValueKind::list)) {
    return sized.items().size();
  }
  return sized.is(ValueKind::record) ? field_count(sized) : sized.as_text().size();
}

Value length_of(vm::Call& call) {
  const bool is_text = call[0].is(ValueKind::string);
  const std::size_t size = is_text ? count_characters(call[0]) : stored_size(call[0]);
  return Value::integer(static_cast<std::int64_t>(size));
}

Value is_empty(vm::Call& call) {
  return Value::boolean(stored_size(call[0]) == 0);
}

Value make_range(vm::Call& call) {
  const std::int64_t from = call.integer(0);
  const std::int64_t below = std::max(from, call.integer(1));
  const std::uint64_t size = static_cast<std::uint64_t>(below) - static_cast<std::uint64_t>(from);
  check_list_size("range", size);
  Value numbers = reserved_list(size);
  for (std::int64_t number = from; number < below; ++number) {
    push_reserved(numbers, Value::integer(number));
  }
  return numbers;
}

Value reverse_list(vm::Call& call) {
  std::ranges::reverse(own_items(call[0]));
  return call.take(0);
}

Value list_start(Value list, std::size_t count) {
  return slice_list(std::move(list), 0, count);
}

Value list_end(Value list, std::size_t from) {
  const std::size_t size = list.items().size();
  return slice_list(std::move(list), from, size);
}

Value take_first(vm::Call& call) {
  const std::size_t count = clamp_count(call.integer(0), call[1].items().size());
  return list_start(call.take(1), count);
}

Value drop_first(vm::Call& call) {
  const std::size_t count = clamp_count(call.integer(0), call[1].items().size());
  return list_end(call.take(1), count);
}

/// For how many of the first elements of the call's list its block gives `true`.
std::size_t count_while(vm::Call& call) {
  const std::span<const Value> items = call[1].items();
  const auto found = std::ranges::find_if_not(
      items, [&](const Value& item) { return call.apply(call[0], item).as_bool(); });
  return static_cast<std::size_t>(found - items.begin());
}

Value take_while(vm::Call& call) {
  const std::size_t count = count_while(call);
  return list_start(call.take(1), count);
}

Value drop_while(vm::Call& call) {
  const std::size_t count = count_while(call);
  return list_end(call.take(1), count);
}

Value has_element(vm::Call& call) {
  const bool is_text = call[0].is(ValueKind::string);
  return Value::boolean(std::ranges::any_of(call[1].items(), [&](const Value& item) {
    call.host().poll();
    return is_text && item.is(ValueKind::string) ? same_text(item, call[0]) : equal(item, call[0]);
  }));
}

constexpr std::size_t few_items = 8;

/// A few items are added faster one by one.
void append_items(Value& list, Value more) {
  if (more.items().size() > few_items) {
    append_list(list, std::move(more));
    return;
  }
  for (std::size_t position = 0; position < more.items().size(); ++position) {
    push_back(list, take_item(more, position));
  }
}

/// Calls `take` with the result of the call's block for each element of its list. It says whether
/// the result was small, as only then may several wait for their turn.
template <typename Take>
void for_each_result(vm::Call& call, Take take) {
  std::array<Value, 32> results;
  std::size_t batch_size = 1;
  for (std::span<const Value> rest = call[1].items(); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), batch_size);
    call.machine().apply_each(call[0], rest.first(count), results);
    bool are_small = true;
    for (Value& result : std::span(results).first(count)) {
      are_small &= take(std::move(result));
    }
    batch_size = are_small ? std::min(2 * batch_size, results.size()) : 1;
    rest = rest.subspan(count);
  }
}

Value flat_map(vm::Call& call) {
  Value joined = reserved_list(call[1].items().size());
  for_each_result(call, [&](Value more) {
    const std::size_t size = more.items().size();
    check_list_size("flat-map", joined.items().size() + size);
    append_items(joined, std::move(more));
    return size <= few_items;
  });
  return joined;
}

Value filter_map(vm::Call& call) {
  Value kept = Value::empty_list();
  for_each_result(call, [&](Value option) {
    if (option.variant_tag().as_text() == "some") {
      push_back(kept, std::move(option).take_payload());
    }
    return true;
  });
  return kept;
}

Value concatenate_lists(vm::Call& call) {
  std::uint64_t size = 0;
  std::size_t longest = 0;
  for (const Value& list : call[0].items()) {
    size += list.items().size();
    longest = std::max(longest, list.items().size());
  }
  check_list_size("concat", size);
  // Where one list is most of the result, as an accumulator is, it grows in place.
  Value joined = longest > size / 2 ? Value::empty_list() : reserved_list(size);
  for (std::size_t position = 0; position < call[0].items().size(); ++position) {
    append_items(joined, take_item(call[0], position));
  }
  return joined;
}

/// An element with its hash, which is then worked out only once.
struct HashedElement {
  const Value* value;
  std::uint64_t digest;

  bool operator==(const HashedElement& other) const {
    return digest == other.digest && equal(*value, *other.value);
  }

  friend std::size_t hash_value(const HashedElement& element) { return element.digest; }
};

Value without_repeats(vm::Call& call) {
  boost::unordered_flat_set<HashedElement, boost::hash<HashedElement>, std::equal_to<>,
                            heap::Allocator<HashedElement>>
      seen;
  Value distinct = Value::empty_list();
  for (const Value& item : call[0].items()) {
    call.host().poll();
    if (seen.insert({&item, hash(item)}).second) {
      push_back(distinct, item);
    }
  }
  return distinct;
}

Value zip_lists(vm::Call& call) {
  static const Keys pair_keys = Keys{"left", "right"}.interned();
  const std::size_t size = std::min(call[0].items().size(), call[1].items().size());
  Value pairs = list_start(call.take(1), size);
  std::size_t position = 0;
  for (Value& item : own_items(pairs)) {
    std::array fields{take_item(call[0], position++), std::move(item)};
    item = pair_keys.make_record(fields);
  }
  return pairs;
}

Value enumerate_list(vm::Call& call) {
  static const Keys numbered_keys = Keys{"index", "item"}.interned();
  std::int64_t index = 0;
  for (Value& item : own_items(call[0])) {
    std::array fields{Value::integer(index++), std::move(item)};
    item = numbered_keys.make_record(fields);
  }
  return call.take(0);
}

Value cut_into_chunks(vm::Call& call) {
  if (call.integer(0) < 1) {
    throw Failure(failures::bad_argument,
                  fmt::format("chunks: a chunk cannot have {} elements", call.integer(0)),
                  "give a size of 1 or more");
  }
  const std::size_t size = call[1].items().size();
  const auto step = static_cast<std::size_t>(call.integer(0));
  Value chunks = reserved_list((size + step - 1) / step);
  for (std::size_t from = 0; from < size; from += step) {
    push_reserved(chunks, slice_list(call[1], from, std::min(from + step, size)));
  }
  return chunks;
}

constexpr auto list_entries = std::to_array<vm::Builtin>({
    {.signature = {"length", "a:sized -> Int"},
     .summary = "Counts a list's elements, a map's keys, the characters of text, or Bytes.",
     .example = "echo !{length [a, b, c]} !{length 'café'}",
     .output = "3 4\n",
     .body = length_of},
    {.signature = {"is-empty", "a:sized -> Bool"},
     .summary = "Says whether a list, a map, text or Bytes has nothing in it.",
     .example = "echo !{is-empty []} !{is-empty ' '}",
     .output = "true false\n",
     .body = is_empty},
    {.signature = {"range", "Int -> Int -> [Int]", program::Lowering::range},
     .summary = "Counts from the first number up to, but not including, the second.",
     .example = "range 1 5 | to-json",
     .output = "[1,2,3,4]\n",
     .body = make_range},
    {.signature = {"reverse", "[a] -> [a]"},
     .summary = "Gives the elements in the opposite order.",
     .example = "[1, 2, 3] | reverse | to-json",
     .output = "[3,2,1]\n",
     .body = reverse_list},
    {.signature = {"take", "Int -> [a] -> [a]"},
     .summary = "Gives at most that many elements from the start.",
     .example = "[1, 2, 3] | take 2 | to-json",
     .output = "[1,2]\n",
     .body = take_first},
    {.signature = {"drop", "Int -> [a] -> [a]"},
     .summary = "Gives the elements that `take` leaves.",
     .example = "[1, 2, 3] | drop 2 | to-json",
     .output = "[3]\n",
     .body = drop_first},
    {.signature = {"take-while", "{a -> F[i,o] Bool} -> [a] -> F[i,o] [a]"},
     .summary = "Gives the elements before the first for which the block gives `false`.",
     .example = "[1, 2, 9, 1] | take-while { |n| $[n < 5] } | to-json",
     .output = "[1,2]\n",
     .body = take_while},
    {.signature = {"drop-while", "{a -> F[i,o] Bool} -> [a] -> F[i,o] [a]"},
     .summary = "Gives the elements that `take-while` leaves.",
     .example = "[1, 2, 9, 1] | drop-while { |n| $[n < 5] } | to-json",
     .output = "[9,1]\n",
     .body = drop_while},
    {.signature = {"elem", "a:data -> [a] -> Bool"},
     .summary = "Says whether the value is one of the list's elements.",
     .example = "echo !{elem prod [dev, staging, prod]}",
     .output = "true\n",
     .body = has_element},
    {.signature = {"flat-map", "{a -> F[i,o] [b]} -> [a] -> F[i,o] [b]"},
     .summary = "Joins the lists that the block gives for each element.",
     .example = "['a b', 'c'] | flat-map $words | to-json",
     .output = "[\"a\",\"b\",\"c\"]\n",
     .body = flat_map},
    {.signature = {"filter-map", "{a -> F[i,o] <`some b | `none>} -> [a] -> F[i,o] [b]"},
     .summary = "Keeps the payload of each `` `some `` that the block gives.",
     .example = "[[1, 2], [], [3]] | filter-map { |row| $row[0]? } | to-json",
     .output = "[1,3]\n",
     .body = filter_map},
    {.signature = {"concat", "[[a]] -> [a]"},
     .summary = "Joins a list of lists into one.",
     .example = "[[1, 2], [], [3]] | concat | to-json",
     .output = "[1,2,3]\n",
     .body = concatenate_lists},
    {.signature = {"nub", "[a:data] -> [a]"},
     .summary = "Keeps the first of each group of equal elements, in order.",
     .example = "[3, 1, 3, 2, 1] | nub | to-json",
     .output = "[3,1,2]\n",
     .body = without_repeats},
    {.signature = {"zip-lists", "[a] -> [b] -> [[left: a, right: b]]"},
     .summary = "Pairs the elements of two lists, as far as the shorter goes.",
     .example = "zip-lists [a, b] [1, 2, 3] | to-json",
     .output = "[{\"left\":\"a\",\"right\":1},{\"left\":\"b\",\"right\":2}]\n",
     .body = zip_lists},
    {.signature = {"enumerate", "[a] -> [[index: Int, item: a]]"},
     .summary = "Pairs each element with its position, counted from 0.",
     .example = "for !{enumerate [tea, milk]} { |line| echo $line[index] $line[item] }",
     .output = "0 tea\n1 milk\n",
     .body = enumerate_list},
    {.signature = {"chunks", "Int -> [a] -> [[a]]"},
     .summary = "Cuts a list into lists of that size, of which the last may be shorter.",
     .example = "range 0 5 | chunks 2 | to-json",
     .output = "[[0,1],[2,3],[4]]\n",
     .body = cut_into_chunks},
});

} // namespace

std::span<const vm::Builtin> lists_builtins() {
  return list_entries;
}

} // namespace leat::library
