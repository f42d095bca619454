// Kinds: what a type variable may stand for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace leat::types {

/// The outermost shape of a value's type, one bit each.
enum class Head : std::uint16_t {
  unit = 1U << 0U,
  boolean = 1U << 1U,
  integer = 1U << 2U,
  floating = 1U << 3U,
  string = 1U << 4U,
  bytes = 1U << 5U,
  list = 1U << 6U,
  map = 1U << 7U,
  record = 1U << 8U,
  variant = 1U << 9U,
  block = 1U << 10U,
  handle = 1U << 11U,
  capability = 1U << 12U,
};

/// A set of heads, with marks. `never_required` and `never_closed` belong to one row, and the
/// others reach every depth of the type.
struct Kind {
  static constexpr std::uint16_t every_head = (1U << 13U) - 1;

  std::uint16_t heads = every_head;
  /// Nothing inside may be a block, a handle or a capability.
  bool deep = false;
  /// All of it may be looked at, as when a host shows it, though any type will do.
  bool observed = false;
  /// Of a presence flag, or of every further flag of a row: a fallback record lacks the field. On a
  /// value's variable it says that the value is a fallback, whose rows are to have this mark.
  bool never_required = false;
  /// Of a row's tail: the value may be `[:]`, which lacks even the fields that the row names.
  bool never_closed = false;
  /// A literal that meets a record inside is widened if it can be, rather than closing the record:
  /// a fallback would hide the refusal of a further field.
  bool stays_open = false;

  template <typename... Heads>
  static constexpr Kind of(Heads... each) {
    return {.heads = static_cast<std::uint16_t>((static_cast<std::uint16_t>(each) | ...))};
  }

  constexpr bool admits(Head head) const { return (heads & static_cast<std::uint16_t>(head)) != 0; }

  /// What satisfies both kinds.
  constexpr Kind operator&(Kind other) const {
    return {.heads = static_cast<std::uint16_t>(heads & other.heads),
            .deep = deep || other.deep,
            .observed = observed || other.observed,
            .never_required = never_required || other.never_required,
            .never_closed = never_closed || other.never_closed,
            .stays_open = stays_open || other.stays_open};
  }

  /// What it asks of a value, without the marks that only guide inference.
  constexpr Kind of_values() const { return {.heads = heads, .deep = deep, .observed = observed}; }

  /// What a row's tail of this kind asks of the type of each further field.
  constexpr Kind of_fields() const { return of_values() & Kind{.stays_open = stays_open}; }

  bool operator==(const Kind&) const = default;
};

inline constexpr Kind any_kind{};
inline constexpr Kind shown_kind{.observed = true};
inline constexpr Kind number_kind = Kind::of(Head::integer, Head::floating);
inline constexpr Kind comparable_kind = Kind::of(Head::integer, Head::floating, Head::string);
inline constexpr Kind scalar_kind =
    Kind::of(Head::boolean, Head::integer, Head::floating, Head::string);
inline constexpr Kind sized_kind = Kind::of(Head::string, Head::bytes, Head::list, Head::map);
inline constexpr Kind data_kind{
    .heads = Kind::every_head & ~Kind::of(Head::block, Head::handle, Head::capability).heads,
    .deep = true};

/// The kind as a type shows it, such as `number`; empty if it admits anything.
std::string kind_name(Kind kind);

/// The kind as a message says it, such as "a number or text".
std::string describe(Kind kind);

std::optional<Kind> kind_named(std::string_view name);

} // namespace leat::types
