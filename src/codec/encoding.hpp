// What the encoders share: the JSON form of values that no format has, and their failure.
#pragma once

#include "value/failure.hpp"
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

/// A sorted list's items lie all over memory, so each is asked for well before it is needed.
inline void prefetch_later_part(std::span<const Value> parts, std::size_t position) {
  constexpr std::size_t distance = 12;
  constexpr std::size_t cache_line = 64;
  if (position + distance < parts.size() && parts[position + distance].is_counted()) {
    const auto* start = reinterpret_cast<const char*>(parts[position + distance].object());
    __builtin_prefetch(start);
    __builtin_prefetch(start + cache_line);
    __builtin_prefetch(start + (2 * cache_line));
  }
}

/// Calls `visit(position, part)` for each part of a list or record.
template <typename Visit>
void for_each_part(const Value& container, Visit visit) {
  const bool is_list = container.is(ValueKind::list);
  const std::span<const Value> parts = is_list ? container.items() : container.values();
  std::size_t position = 0;
  try {
    for (; position < parts.size(); ++position) {
      prefetch_later_part(parts, position);
      visit(position, parts[position]);
    }
  } catch (Unencodable& problem) {
    problem.add_outer_step(is_list ? std::to_string(position)
                                   : std::string(container.keys()[position].as_text()));
    throw;
  }
}

} // namespace leat::codec
