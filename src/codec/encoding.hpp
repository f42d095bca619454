// What the encoders share: the JSON form of values that no format has, and their failure.
#pragma once

#include "value/failure.hpp"
#include "value/list.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace leat::codec {

/// Bytes become their base64 text, and a variant a record whose one key is its tag.
Value plain_form(const Value& bytes_or_variant);

/// Thrown by a format's writer, for its caller to turn into a failure. Each container that it
/// passes adds its step, so that a walk which succeeds spends nothing on knowing where it is.
struct Unencodable {
  Value found;
  /// Follows "/a/b is null, ".
  std::string_view reason;
  std::string_view hint;
  std::string pointer;

  void add_outer_step(std::string_view token);

  Failure failure(std::string_view encoder) const;
};

Unencodable not_utf8(std::string_view text);

/// Fails if a container inside `depth` others is past the nesting limit.
void check_depth(std::size_t depth);

/// Calls `visit(position, part)` for each part of a list or record.
template <typename Visit>
void for_each_part(const Value& container, Visit visit) {
  const bool is_list = container.is(ValueKind::list);
  const std::span<const Value> parts = is_list ? container.items() : container.values();
  std::size_t position = 0;
  try {
    for (; position < parts.size(); ++position) {
      prefetch_ahead(parts, position);
      visit(position, parts[position]);
    }
  } catch (Unencodable& problem) {
    problem.add_outer_step(is_list ? std::to_string(position)
                                   : std::string(container.keys()[position].as_text()));
    throw;
  }
}

} // namespace leat::codec
