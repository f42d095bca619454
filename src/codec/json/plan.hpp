// A site, prepared for a parser: at each place, what may be built without doubt and what need not
// be built at all. It only ever spares work. Whatever it doubts, the admission walker decides.
#pragma once

#include "codec/admission.hpp"
#include "codec/kinds.hpp"

#include <atomic>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace leat::codec {

struct Slot;

struct SlotField {
  std::string_view name;
  const Slot* slot = nullptr;
  bool optional = false;
  bool nullable = false;
};

struct Slot {
  /// The kinds that are admitted here. It grows when a variable is fixed, while parsers read it.
  std::atomic<KindSet> kinds = 0;
  /// It has no `kinds`, and holds only a placeholder.
  bool unobserved = false;
  /// A record here need not even keep the keys that are not among its `fields`.
  bool drops_others = false;
  /// For the items of a list, and for the fields that are not among `fields`.
  const Slot* items = nullptr;
  const Slot* others = nullptr;
  /// In the order of their names.
  std::vector<SlotField> fields;
  /// It has no `kinds`, and stands for `items` at this position of its list. The rest are not
  /// built.
  std::optional<std::size_t> only_position;
};

/// Several threads may parse by one plan. It refers to the site and the path.
class DecodePlan {
public:
  /// The site applies to the place that the reference tokens of `path` lead to.
  explicit DecodePlan(Admission& admission, std::span<const Value> path = {});

  const Slot& root() const { return *root_; }

  const Slot& unobserved() const { return slots_[site_size_]; }

  /// For a value that is going to be refused: enough of it to describe.
  const Slot& outline() const { return slots_[site_size_ + 3]; }

  /// Stops doubting the variables that have been fixed by now.
  void learn_fixings(Admission& admission);

private:
  std::size_t site_size_;
  /// One for each shape, then the four that every plan has, then two for each step of the path.
  std::vector<Slot> slots_;
  const Slot* root_ = nullptr;
};

/// The position that a reference token names in a list: decimal, with no zero in front.
std::optional<std::size_t> list_position(std::string_view token);

} // namespace leat::codec
