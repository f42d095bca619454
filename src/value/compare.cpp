#include "value/compare.hpp"

#include "value/key_table.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace leat {

namespace {

constexpr double int_range = 0x1p63;

/// A door may let in a number that is not one; it comes last.
std::weak_ordering compare_floats(double left, double right) {
  if (left < right) {
    return std::weak_ordering::less;
  }
  return left > right ? std::weak_ordering::greater : std::isnan(left) <=> std::isnan(right);
}

std::weak_ordering compare_int_with_float(std::int64_t left, double right) {
  if (right >= -int_range && right < int_range) {
    const auto whole = static_cast<std::int64_t>(right);
    return left != whole ? left <=> whole : compare_floats(static_cast<double>(whole), right);
  }
  return compare_floats(0, right);
}

/// Two integers of one sign, in decimal.
std::weak_ordering compare_digits(std::string_view left, std::string_view right) {
  if (left.starts_with('-')) {
    std::swap(left, right);
  }
  return left.size() != right.size() ? left.size() <=> right.size() : left <=> right;
}

std::weak_ordering compare_wide_integer(const Value& wide, const Value& other) {
  const double nearest = other.is(ValueKind::integer) ? 0 : other.as_float();
  if (wide.as_float() != nearest) {
    return compare_floats(wide.as_float(), nearest);
  }
  if (other.is(ValueKind::wide_integer)) {
    return compare_digits(ScalarText(wide).view(), ScalarText(other).view());
  }
  std::array<char, std::numeric_limits<double>::max_exponent10 + 2> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), nearest,
                                  std::chars_format::fixed, 0)
                        .ptr;
  return compare_digits(ScalarText(wide).view(), {digits.data(), end});
}

std::weak_ordering compare_numbers(const Value& left, const Value& right) {
  if (left.is(ValueKind::wide_integer)) {
    return compare_wide_integer(left, right);
  }
  if (right.is(ValueKind::wide_integer)) {
    return 0 <=> compare_wide_integer(right, left);
  }
  if (left.is(ValueKind::integer)) {
    return right.is(ValueKind::integer) ? left.as_int() <=> right.as_int()
                                        : compare_int_with_float(left.as_int(), right.as_float());
  }
  return right.is(ValueKind::integer)
             ? 0 <=> compare_int_with_float(right.as_int(), left.as_float())
             : compare_floats(left.as_float(), right.as_float());
}

bool holds_data(const Value& value) {
  return value.kind() >= ValueKind::list && value.kind() <= ValueKind::variant;
}

bool equal_leaves(const Value& left, const Value& right) {
  if (is_number(left)) {
    return is_number(right) && compare_numbers(left, right) == 0;
  }
  if (left.kind() != right.kind()) {
    return false;
  }
  if (left.is(ValueKind::string)) {
    return same_text(left, right);
  }
  if (left.is(ValueKind::bytes)) {
    return left.as_text() == right.as_text();
  }
  return left.is_unit() || left.identity() == right.identity();
}

class Equality {
public:
  bool holds(const Value& left, const Value& right) {
    if (left.kind() != right.kind() || !compare_parts(left, right)) {
      return false;
    }
    while (!waiting_.empty()) {
      const auto [one, other] = waiting_.back();
      waiting_.pop_back();
      if (!compare_parts(*one, *other)) {
        return false;
      }
    }
    return true;
  }

private:
  /// False if the two are seen to differ. What is inside them waits its turn.
  bool meet(const Value& left, const Value& right) {
    if (!holds_data(left) || left.kind() != right.kind()) {
      return equal_leaves(left, right);
    }
    if (left.identity() != right.identity()) {
      waiting_.emplace_back(&left, &right);
    }
    return true;
  }

  bool compare_parts(const Value& left, const Value& right) {
    if (left.is(ValueKind::variant)) {
      return same_text(left.variant_tag(), right.variant_tag()) &&
             meet(left.payload(), right.payload());
    }
    const bool is_list = left.is(ValueKind::list);
    const std::span<const Value> ones = is_list ? left.items() : left.values();
    const std::span<const Value> others = is_list ? right.items() : right.values();
    if (ones.size() != others.size()) {
      return false;
    }
    for (std::size_t at = 0; at < ones.size(); ++at) {
      const bool in_step = is_list || same_text(left.keys()[at], right.keys()[at]);
      const Value* other = in_step ? &others[at] : right.find(left.keys()[at]);
      if (other == nullptr || !meet(ones[at], *other)) {
        return false;
      }
    }
    return true;
  }

  std::vector<std::pair<const Value*, const Value*>> waiting_;
};

std::uint64_t hash_number(const Value& number) {
  if (number.is(ValueKind::integer)) {
    return number.word();
  }
  const double nearest = number.as_float();
  if (number.is(ValueKind::wide_integer) &&
      compare_numbers(number, Value::floating(nearest)) != 0) {
    return hash_text(ScalarText(number).view());
  }
  if (nearest >= -int_range && nearest < int_range && nearest == std::trunc(nearest)) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(nearest));
  }
  return std::isnan(nearest) ? 0 : number.word();
}

std::uint64_t hash_leaf(const Value& value) {
  if (is_number(value)) {
    return hash_number(value);
  }
  if (value.is(ValueKind::string) || value.is(ValueKind::bytes)) {
    return hash_text(value.as_text());
  }
  return value.is_unit() ? 0 : mix(value.head(), value.word());
}

} // namespace

bool equal(const Value& left, const Value& right) {
  return holds_data(left) ? Equality().holds(left, right) : equal_leaves(left, right);
}

std::weak_ordering compare(const Value& left, const Value& right) {
  if (left.tag() == Tag::integer && right.tag() == Tag::integer) {
    return left.as_int() <=> right.as_int();
  }
  const bool left_is_text = left.is(ValueKind::string);
  const bool right_is_text = right.is(ValueKind::string);
  if (left_is_text != right_is_text) {
    return left_is_text <=> right_is_text;
  }
  return left_is_text ? left.as_text() <=> right.as_text() : compare_numbers(left, right);
}

/// The sum, over every part, of a hash of the part and the path to it; so key order cannot matter.
std::uint64_t hash(const Value& value) {
  std::uint64_t sum = 0;
  std::vector<std::pair<const Value*, std::uint64_t>> waiting;
  const auto meet = [&](const Value& part, std::uint64_t path) {
    if (holds_data(part)) {
      waiting.emplace_back(&part, path);
    }
    sum += mix(path, holds_data(part) ? 1 : hash_leaf(part));
  };
  meet(value, 1);
  while (!waiting.empty()) {
    const auto [whole, path] = waiting.back();
    waiting.pop_back();
    if (whole->is(ValueKind::variant)) {
      meet(whole->payload(), mix(path, hash_leaf(whole->variant_tag())));
      continue;
    }
    const bool is_list = whole->is(ValueKind::list);
    const std::span<const Value> parts = is_list ? whole->items() : whole->values();
    for (std::size_t at = 0; at < parts.size(); ++at) {
      meet(parts[at], mix(path, is_list ? at : hash_leaf(whole->keys()[at])));
    }
  }
  return sum;
}

} // namespace leat
