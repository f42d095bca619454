// Sorting lists, and finding their least and greatest elements.
#include "library/characters.hpp"
#include "library/library.hpp"
#include "library/ordering.hpp"
#include "value/compare.hpp"
#include "value/heap.hpp"
#include "value/list.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace leat::library {
namespace {

Value arranged(Value& list, std::span<const Value> keys, Direction direction, vm::Host& host) {
  Value sorted = reserved_list(keys.size());
  const heap::Vector<Rank> ranks = rank_keys(keys, direction, host);
  // Counting the items in the order that they lie in is faster than in the sorted order.
  const std::span<Value> items = own_items(list);
  for (const Rank& rank : ranks) {
    push_reserved(sorted, std::move(items[rank.position]));
  }
  return sorted;
}

Value sort_list(vm::Call& call) {
  return arranged(call[0], call[0].items(), Direction::ascending, call.host());
}

template <Direction Way>
Value sort_by_block(vm::Call& call) {
  heap::Vector<Value> keys(call[1].items().size());
  call.machine().apply_each(call[0], call[1].items(), keys);
  return arranged(call[1], keys, Way, call.host());
}

/// Whether what follows a number in a version says that it comes before the release.
bool starts_prerelease(std::string_view rest) {
  constexpr std::array<std::string_view, 5> stages{"~", "alpha", "beta", "pre", "rc"};
  return (rest.size() > 1 && rest[0] == '-' && is_ascii_letter(rest[1])) ||
         std::ranges::any_of(stages, [&](auto stage) { return rest.starts_with(stage); });
}

/// Text whose bytes order as the version does. A number is its length and then its digits.
Value version_key(const Value& item) {
  constexpr char prerelease_mark = 1;
  constexpr char end_mark = 2;
  constexpr char number_mark = 3;
  std::string_view rest = item.as_text();
  if (rest.size() > 1 && (rest[0] == 'v' || rest[0] == 'V') && is_digit(rest[1])) {
    rest.remove_prefix(1);
  }
  std::string key;
  while (!rest.empty()) {
    std::string_view digits = leading_digits(rest);
    if (digits.empty()) {
      key += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    rest.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    key += number_mark;
    key.append(digits.size() / 0xff, '\xff');
    key += static_cast<char>(digits.size() % 0xff);
    key += digits;
    if (starts_prerelease(rest)) {
      key += prerelease_mark;
      take_prefix(rest, "-");
    }
  }
  return Value::string(key += end_mark);
}

Value sort_versions(vm::Call& call) {
  heap::Vector<Value> keys(call[0].items().size());
  std::ranges::transform(call[0].items(), keys.begin(), version_key);
  return arranged(call[0], keys, Direction::ascending, call.host());
}

constexpr auto comes_before = [](const Value& left, const Value& right) {
  if (left.is(ValueKind::integer) && right.is(ValueKind::integer)) {
    return left.as_int() < right.as_int();
  }
  if (left.tag() == Tag::floating && right.tag() == Tag::floating) {
    return left.as_float() < right.as_float();
  }
  if (left.is(ValueKind::string) && right.is(ValueKind::string)) {
    return left.as_text() < right.as_text();
  }
  return compare(left, right) < 0;
};

std::span<const Value> some_items(const Value& list, std::string_view builtin) {
  if (list.items().empty()) {
    throw Failure(failures::bad_argument, fmt::format("{}: the list is empty", builtin),
                  fmt::format("ask `is-empty` first, or give a default: {} $list ? 0", builtin));
  }
  return list.items();
}

Value least_element(vm::Call& call) {
  return *std::ranges::min_element(some_items(call[0], "minimum"), comes_before);
}

Value greatest_element(vm::Call& call) {
  return *std::ranges::max_element(some_items(call[0], "maximum"), comes_before);
}

constexpr auto sorting_entries = std::to_array<vm::Builtin>({
    {.signature = {"sort-list", "[a:comparable] -> [a]"},
     .summary = "Sorts numbers by size, or texts by their bytes.",
     .example = "[10, 9, 100] | sort-list | to-json",
     .output = "[9,10,100]\n",
     .body = sort_list},
    {.signature = {"sort-list-by", "{a -> F[i,o] kept k:comparable} -> [a] -> F[i,o] [a]"},
     .summary = "Sorts by the block's result; ties keep their order, so a second sort is the main "
                "one.",
     .example = "[pear, fig, plum] | sort-list-by $length | to-json",
     .output = "[\"fig\",\"pear\",\"plum\"]\n",
     .body = sort_by_block<Direction::ascending>},
    {.signature = {"sort-list-desc-by", "{a -> F[i,o] kept k:comparable} -> [a] -> F[i,o] [a]"},
     .summary = "Sorts by the block's result, greatest first; ties keep their order.",
     .example = "[pear, fig, plum] | sort-list-desc-by $length | to-json",
     .output = "[\"pear\",\"plum\",\"fig\"]\n",
     .body = sort_by_block<Direction::descending>},
    {.signature = {"sort-versions", "[String] -> [String]"},
     .summary =
         "Sorts runs of digits as numbers, ignoring a leading `v`, with a pre-release before "
         "its release.",
     .example = "[v1.10.0, v1.9.2, v1.10.0-rc.1] | sort-versions | to-lines",
     .output = "v1.9.2\nv1.10.0-rc.1\nv1.10.0\n",
     .body = sort_versions},
    {.signature = {"minimum", "[a:comparable] -> a"},
     .summary = "Gives the least element, and fails on an empty list.",
     .example = "[4, 2, 8] | minimum | to-line",
     .output = "2\n",
     .body = least_element},
    {.signature = {"maximum", "[a:comparable] -> a"},
     .summary = "Gives the greatest element, and fails on an empty list.",
     .example = "[4, 2, 8] | maximum | to-line",
     .output = "8\n",
     .body = greatest_element},
});

} // namespace

std::span<const vm::Builtin> sorting_builtins() {
  return sorting_entries;
}

} // namespace leat::library
