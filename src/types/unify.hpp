// The one unifier: types, rows, presence flags and kinds, with cycles that pass through data.
#pragma once

#include "types/store.hpp"

#include <cstdint>
#include <expected>
#include <string_view>
#include <vector>

namespace leat::types {

enum class Clash : std::uint8_t {
  /// Two types differ, or one is a variable whose kind does not admit the other.
  types,
  /// The found record or variant lacks `label`.
  missing_label,
  /// The found record or variant has `label`, and the wanted one may not.
  extra_label,
  /// One is a record and the other a map.
  record_and_map,
  /// One record has exactly its fields, and a fallback keeps the other open.
  exact_and_open,
  /// Two blocks differ in whether they read, or whether they write.
  input_modes,
  output_modes,
  /// A block would have to take or give itself.
  cycle,
};

/// The innermost pair that could not be made equal.
struct Mismatch {
  Clash clash = Clash::types;
  Type found;
  Type wanted;
  std::string_view label;
  /// The field of the side that has `label`.
  Origin label_origin;
  /// The fields and tags that lead to the pair, outermost first.
  std::vector<std::string_view> path;
};

/// Whether an exact record may close one whose kind is `stays_open`.
enum class Closing : std::uint8_t { allow, refuse };

/// Makes the types equal, or changes nothing. What a variable learns is blamed on `use`, unless
/// another use already imposed it.
std::expected<void, Mismatch> unify(Store& store, Type found, Type wanted, Origin use,
                                    Closing closing = Closing::allow);

} // namespace leat::types
