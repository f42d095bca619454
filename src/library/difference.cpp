#include "library/difference.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "codec/refusal.hpp"
#include "library/characters.hpp"
#include "value/compare.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

namespace leat::library {
namespace {

constexpr std::size_t most_lines_shown = 20;
constexpr std::size_t deepest_difference = 100;
constexpr std::size_t most_pairs_aligned = 1'000'000;
constexpr std::size_t characters_shown = 70;

/// A stretch of each of two lists, between parts that they have in common.
struct Change {
  std::size_t wanted_from = 0;
  std::size_t wanted_below = 0;
  std::size_t got_from = 0;
  std::size_t got_below = 0;
};

/// Splits a change around the longest sequence of elements that both of its stretches hold.
std::vector<Change> aligned(std::span<const Value> wanted, std::span<const Value> got,
                            const Change& whole) {
  const std::size_t rows = whole.wanted_below - whole.wanted_from;
  const std::size_t columns = whole.got_below - whole.got_from;
  const auto same = [&](std::size_t row, std::size_t column) {
    return equal(wanted[whole.wanted_from + row], got[whole.got_from + column]);
  };
  std::vector common(rows + 1, std::vector<std::uint32_t>(columns + 1));
  for (std::size_t row = rows; row-- > 0;) {
    for (std::size_t column = columns; column-- > 0;) {
      common[row][column] = same(row, column)
                                ? common[row + 1][column + 1] + 1
                                : std::max(common[row + 1][column], common[row][column + 1]);
    }
  }
  std::vector<Change> changes{whole};
  for (std::size_t row = 0, column = 0; row < rows && column < columns;) {
    if (same(row, column)) {
      changes.back().wanted_below = whole.wanted_from + row++;
      changes.back().got_below = whole.got_from + column++;
      changes.push_back(
          {whole.wanted_from + row, whole.wanted_below, whole.got_from + column, whole.got_below});
    } else {
      ++(common[row + 1][column] >= common[row][column + 1] ? row : column);
    }
  }
  return changes;
}

std::vector<Change> changes_between(std::span<const Value> wanted, std::span<const Value> got) {
  const auto start = static_cast<std::size_t>(
      std::ranges::mismatch(wanted, got, [](auto& one, auto& other) { return equal(one, other); })
          .in1 -
      wanted.begin());
  Change whole{start, wanted.size(), start, got.size()};
  while (whole.wanted_below > start && whole.got_below > start &&
         equal(wanted[whole.wanted_below - 1], got[whole.got_below - 1])) {
    --whole.wanted_below;
    --whole.got_below;
  }
  const std::size_t pairs = (whole.wanted_below - start) * (whole.got_below - start);
  return pairs == 0 || pairs > most_pairs_aligned ? std::vector{whole}
                                                  : aligned(wanted, got, whole);
}

std::string in_brief(const Value& value) {
  if (value.is(ValueKind::string)) {
    return fmt::format("\"{}\"", excerpt(value.as_text(), characters_shown));
  }
  if (value.is(ValueKind::variant)) {
    const Value& payload = value.payload();
    return fmt::format("`{}{}", value.variant_tag().as_text(),
                       payload.is_unit() ? "" : " " + excerpt(codec::display(payload)));
  }
  return excerpt(codec::display(value), characters_shown);
}

/// With their line ends, so that a difference in those shows.
std::vector<Value> whole_lines(std::string_view text) {
  std::vector<Value> lines;
  while (!text.empty()) {
    lines.push_back(Value::string(take_line(text)));
  }
  return lines;
}

class Differences {
public:
  void compare(const Value& wanted, const Value& got, const std::string& place, std::size_t depth) {
    if (is_full() || equal(wanted, got)) {
      return;
    }
    const bool has_parts = wanted.kind() == got.kind() && depth < deepest_difference;
    if (has_parts && wanted.is(ValueKind::list)) {
      compare_lists(wanted.items(), got.items(), place, depth + 1);
    } else if (has_parts && wanted.is(ValueKind::record)) {
      compare_records(wanted, got, place, depth + 1);
    } else if (has_parts && wanted.is(ValueKind::variant) &&
               same_text(wanted.variant_tag(), got.variant_tag())) {
      compare(wanted.payload(), got.payload(), within(place, wanted.variant_tag().as_text()),
              depth + 1);
    } else if (has_parts && wanted.is(ValueKind::string)) {
      compare_texts(wanted.as_text(), got.as_text(), place);
    } else {
      note(place, fmt::format("wanted {}, got {}", in_brief(wanted), in_brief(got)));
    }
  }

  std::string text() const {
    if (lines_.size() == 1) {
      return lines_.front();
    }
    std::string joined = "the values differ";
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      joined += "\n  " + (line == most_lines_shown ? "and more" : lines_[line]);
    }
    return joined;
  }

private:
  static std::string within(std::string place, std::string_view step) {
    codec::extend_pointer(place, step);
    return place;
  }

  bool is_full() const { return lines_.size() > most_lines_shown; }

  void note(std::string_view place, const std::string& what) {
    if (!is_full()) {
      lines_.push_back(place.empty() ? what : codec::describe_pointer(place) + ": " + what);
    }
  }

  void compare_records(const Value& wanted, const Value& got, const std::string& place,
                       std::size_t depth) {
    for (const Value& key : wanted.keys()) {
      const Value& value = *wanted.find(key);
      if (const Value* other = got.find(key)) {
        compare(value, *other, within(place, key.as_text()), depth);
      } else if (!is_full()) {
        note(within(place, key.as_text()), "missing " + in_brief(value));
      }
    }
    for (const Value& key : got.keys()) {
      if (wanted.find(key) == nullptr && !is_full()) {
        note(within(place, key.as_text()), "unexpected " + in_brief(*got.find(key)));
      }
    }
  }

  void compare_lists(std::span<const Value> wanted, std::span<const Value> got,
                     const std::string& place, std::size_t depth) {
    for (auto [one, wanted_below, other, got_below] : changes_between(wanted, got)) {
      for (; one < wanted_below && other < got_below && !is_full(); ++one, ++other) {
        compare(wanted[one], got[other], within(place, std::to_string(other)), depth);
      }
      for (; one < wanted_below && !is_full(); ++one) {
        note(within(place, std::to_string(one)), "missing " + in_brief(wanted[one]));
      }
      for (; other < got_below && !is_full(); ++other) {
        note(within(place, std::to_string(other)), "unexpected " + in_brief(got[other]));
      }
    }
  }

  void compare_texts(std::string_view wanted, std::string_view got, const std::string& place) {
    const std::vector<Value> wanted_lines = whole_lines(wanted);
    const std::vector<Value> got_lines = whole_lines(got);
    if (wanted_lines.size() <= 1 && got_lines.size() <= 1) {
      const std::size_t skipped = far_common_start(wanted, got);
      note(place,
           fmt::format("wanted {}, got {}", text_from(wanted, skipped), text_from(got, skipped)));
      return;
    }
    for (auto [one, wanted_below, other, got_below] : changes_between(wanted_lines, got_lines)) {
      const std::size_t skipped =
          one < wanted_below && other < got_below
              ? far_common_start(wanted_lines[one].as_text(), got_lines[other].as_text())
              : 0;
      note_lines(place, "wanted", wanted_lines, one, wanted_below, skipped);
      note_lines(place, "   got", got_lines, other, got_below, skipped);
    }
  }

  void note_lines(const std::string& place, std::string_view side, std::span<const Value> lines,
                  std::size_t from, std::size_t below, std::size_t skipped) {
    for (std::size_t line = from; line < std::min(below, from + most_lines_shown); ++line) {
      note(place, fmt::format("{} line {}: {}", side, line + 1,
                              text_from(lines[line].as_text(), line == from ? skipped : 0)));
    }
  }

  /// How many bytes to leave out, so that the first difference is among those shown.
  static std::size_t far_common_start(std::string_view wanted, std::string_view got) {
    const std::string_view common(wanted.begin(), std::ranges::mismatch(wanted, got).in1);
    const std::size_t count = character_count(common);
    return count < characters_shown - 10 ? 0 : first_characters(common, count - 20).size();
  }

  static std::string text_from(std::string_view text, std::size_t skipped) {
    return fmt::format("\"{}{}\"", skipped == 0 ? "" : "…",
                       excerpt(text.substr(skipped), characters_shown));
  }

  std::vector<std::string> lines_;
};

} // namespace

std::string describe_difference(const Value& wanted, const Value& got) {
  Differences differences;
  differences.compare(wanted, got, "", 0);
  return differences.text();
}

} // namespace leat::library
