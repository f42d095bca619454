#include "library/ordering.hpp"

#include "value/compare.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ranges>
#include <string_view>
#include <utility>

namespace leat::library {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
constexpr std::size_t fewest_for_radix = 48;
constexpr unsigned radix_bits = 8;
constexpr std::size_t radix = std::size_t{1} << radix_bits;
constexpr std::size_t text_bytes_in_word = 7;

bool is_int_key(const Value& key) {
  return key.is(ValueKind::integer);
}

bool is_text_key(const Value& key) {
  return key.is(ValueKind::string);
}

bool is_exact_as_float(const Value& key) {
  if (key.is(ValueKind::integer)) {
    return std::abs(key.as_float()) < 0x1p53;
  }
  return key.is(ValueKind::floating) && !std::isnan(key.as_float());
}

std::uint64_t int_word(const Value& key) {
  return static_cast<std::uint64_t>(key.as_int()) ^ sign_bit;
}

std::uint64_t float_word(const Value& key) {
  // Adding zero turns -0.0 into 0.0, which it equals.
  const auto bits = std::bit_cast<std::uint64_t>(key.as_float() + 0.0);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

/// Seven bytes, and then how many there are, which is eight if the text goes on.
std::uint64_t text_word(std::string_view text) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text.data(), std::min(text.size(), text_bytes_in_word));
  return std::byteswap(bytes) | std::min(text.size(), text_bytes_in_word + 1);
}

void insertion_sort(std::span<Rank> ranks) {
  for (std::size_t next = 1; next < ranks.size(); ++next) {
    const Rank rank = ranks[next];
    std::size_t place = next;
    for (; place > 0 && ranks[place - 1].word > rank.word; --place) {
      ranks[place] = ranks[place - 1];
    }
    ranks[place] = rank;
  }
}

class Ranker {
public:
  Ranker(std::span<const Value> keys, Direction direction, vm::Host& host)
      : keys_(keys), flip_(direction == Direction::descending ? ~std::uint64_t{0} : 0), host_(host),
        ranks_(keys.size()) {
    for (std::uint32_t position = 0; position < keys.size(); ++position) {
      ranks_[position].position = position;
    }
  }

  heap::Vector<Rank> rank() && {
    if (std::ranges::all_of(keys_, is_int_key)) {
      sort_numbers<int_word>();
    } else if (std::ranges::all_of(keys_, is_text_key)) {
      sort_texts();
    } else if (std::ranges::all_of(keys_, is_exact_as_float)) {
      sort_numbers<float_word>();
    } else {
      sort_by_comparing();
    }
    return std::move(ranks_);
  }

private:
  /// A number's word is cheap to work out again, so no copy of all the ranks is needed.
  template <std::uint64_t (*word_of)(const Value&)>
  void sort_numbers() {
    const auto rank_at = [&](std::uint32_t position) {
      return Rank{.word = word_of(keys_[position]) ^ flip_, .position = position};
    };
    const auto count = static_cast<std::uint32_t>(keys_.size());
    const auto unsorted = std::views::iota(0U, count) | std::views::transform(rank_at);
    if (count < fewest_for_radix) {
      std::ranges::copy(unsorted, ranks_.begin());
      insertion_sort(ranks_);
    } else {
      deal(unsorted, ranks_);
    }
  }

  void sort_words(std::span<Rank> ranks) {
    if (ranks.size() < fewest_for_radix) {
      insertion_sort(ranks);
    } else if (!std::ranges::is_sorted(ranks, {}, &Rank::word)) {
      spare_.assign(ranks.begin(), ranks.end());
      deal(spare_, ranks);
    }
  }

  /// Deals ranks out by the highest bits in which they differ, and then sorts each pile.
  void deal(const auto& unsorted, std::span<Rank> ranks) {
    host_.poll();
    std::uint64_t base = UINT64_MAX;
    std::uint64_t most = 0;
    for (const Rank& rank : unsorted) {
      base = std::min(base, rank.word);
      most = std::max(most, rank.word);
    }
    const auto width = static_cast<unsigned>(std::bit_width(most - base));
    const unsigned shift = std::max(width, radix_bits) - radix_bits;
    std::array<std::uint32_t, radix> places{};
    for (const Rank& rank : unsorted) {
      ++places[(rank.word - base) >> shift];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Rank& rank : unsorted) {
      ranks[places[(rank.word - base) >> shift]++] = rank;
    }
    for (std::uint32_t start = 0; const std::uint32_t end : places) {
      if (shift > 0 && end - start > 1) {
        sort_words(ranks.subspan(start, end - start));
      }
      start = end;
    }
  }

  /// Sorts by the first seven bytes, and then each run of ties by the next seven.
  void sort_texts() {
    std::vector<std::pair<std::span<Rank>, std::size_t>> waiting{{ranks_, 0}};
    while (!waiting.empty()) {
      const std::span<Rank> ranks = waiting.back().first;
      const std::size_t depth = waiting.back().second;
      waiting.pop_back();
      host_.poll();
      for (Rank& rank : ranks) {
        rank.word = text_word(keys_[rank.position].as_text().substr(depth)) ^ flip_;
      }
      sort_words(ranks);
      for (auto run = ranks.begin(); run != ranks.end();) {
        const auto end = std::find_if(run, ranks.end(),
                                      [&](const Rank& rank) { return rank.word != run->word; });
        const bool texts_go_on = ((run->word ^ flip_) & 0xffU) > text_bytes_in_word;
        if (texts_go_on && end - run > 1) {
          waiting.emplace_back(std::span(run, end), depth + text_bytes_in_word);
        }
        run = end;
      }
    }
  }

  void sort_by_comparing() {
    std::ranges::sort(ranks_, [&](const Rank& left, const Rank& right) {
      host_.poll();
      const auto order = compare(keys_[left.position], keys_[right.position]);
      return order == 0 ? left.position < right.position : (order < 0) == (flip_ == 0);
    });
  }

  std::span<const Value> keys_;
  std::uint64_t flip_;
  vm::Host& host_;
  heap::Vector<Rank> ranks_;
  heap::Vector<Rank> spare_;
};

} // namespace

heap::Vector<Rank> rank_keys(std::span<const Value> keys, Direction direction, vm::Host& host) {
  return Ranker(keys, direction, host).rank();
}

} // namespace leat::library
