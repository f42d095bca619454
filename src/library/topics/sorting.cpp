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

/// Puts the items in the order of their keys. `places` is as long as the list, and may be the keys'
/// own list: it becomes the result.
Value arranged(Value& list, std::span<const Value> keys, Value places, Direction direction,
               vm::Host& host) {
  constexpr std::size_t ahead = 12;
  const heap::Vector<Rank> ranks = rank_keys(keys, direction, host);
  const std::span<const Value> items = list.items();
  const std::span<Value> sorted = own_items(places);
  for (std::size_t at = 0; at < ranks.size(); ++at) {
    // The items are met in no order, so each is fetched early, and then what it points at.
    if (at + (2 * ahead) < ranks.size()) {
      __builtin_prefetch(&items[ranks[at + (2 * ahead)].position]);
      prefetch_object(items[ranks[at + ahead].position]);
    }
    sorted[at] = take_item(list, ranks[at].position);
  }
  return places;
}

template <typename FindKeys>
Value sorted_by_keys(Value& list, FindKeys find_keys, Direction direction, vm::Host& host) {
  Value key_list = blank_list(list.items().size());
  const std::span<Value> keys = own_items(key_list);
  find_keys(list.items(), keys);
  return arranged(list, keys, std::move(key_list), direction, host);
}

Value sort_list(vm::Call& call) {
  const std::span<const Value> items = call[0].items();
  return arranged(call[0], items, blank_list(items.size()), Direction::ascending, call.host());
}

template <Direction Way>
Value sort_by_block(vm::Call& call) {
  const auto find_keys = [&](std::span<const Value> items, std::span<Value> keys) {
    call.machine().apply_each(call[0], items, keys);
  };
  return sorted_by_keys(call[1], find_keys, Way, call.host());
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
  const auto find_keys = [](std::span<const Value> items, std::span<Value> keys) {
    std::ranges::transform(items, keys.begin(), version_key);
  };
  return sorted_by_keys(call[0], find_keys, Direction::ascending, call.host());
}

[[gnu::always_inline]] inline bool comes_before(const Value& left, const Value& right) {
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
}

std::span<const Value> some_items(const Value& list, std::string_view builtin) {
  if (list.items().empty()) {
    throw Failure(failures::bad_argument, fmt::format("{}: the list is empty", builtin),
                  fmt::format("ask `is-empty` first, or give a default: {} $list ? 0", builtin));
  }
  return list.items();
}

/// The element that sorting in this direction would put first.
template <Direction Way>
Value foremost_element(vm::Call& call) {
  constexpr bool is_least = Way == Direction::ascending;
  const std::span<const Value> items = some_items(call[0], is_least ? "minimum" : "maximum");
  const Value* best = items.data();
  for (const Value& item : items) {
    prefetch_ahead(items, static_cast<std::size_t>(&item - items.data()));
    if (is_least ? comes_before(item, *best) : comes_before(*best, item)) [[unlikely]] {
      best = &item;
    }
  }
  return *best;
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
     .body = foremost_element<Direction::ascending>},
    {.signature = {"maximum", "[a:comparable] -> a"},
     .summary = "Gives the greatest element, and fails on an empty list.",
     .example = "[4, 2, 8] | maximum | to-line",
     .output = "8\n",
     .body = foremost_element<Direction::descending>},
});

} // namespace

std::span<const vm::Builtin> sorting_builtins() {
  return sorting_entries;
}

} // namespace leat::library
