// A door: one call that lets in a value whose shape the program did not decide.
#pragma once

#include "codec/fixings.hpp"
#include "program/site.hpp"
#include "program/source_index.hpp"

#include <cstdint>
#include <string_view>

namespace leat::codec {

/// It only refers to its parts, which must outlive it.
struct Door {
  /// What a refusal starts with: the builtin's name, or `$name` for a binding admitted again.
  std::string_view name;
  const program::Site& site;
  /// Of the site's unit. It says where the site's uses were written.
  const program::SourceIndex& index;
  /// Tells the site's unit from the others in `fixings`.
  std::uint64_t unit;
  Fixings& fixings;
  /// The value is known to hold no block, handle or capability, so none is searched for.
  bool only_data = false;
};

} // namespace leat::codec
