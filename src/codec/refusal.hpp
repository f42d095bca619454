// Why a door refused a value, and the failure that says so.
#pragma once

#include "codec/door.hpp"
#include "value/failure.hpp"
#include "value/value.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace leat::codec {

enum class Fault : std::uint8_t {
  /// `found` is not what the shape needs.
  mismatch,
  /// The record `found` lacks `field`.
  missing_field,
  /// The record `found` has `field`, and the shape is closed without it.
  extra_field,
  /// The variant `found` has none of the shape's tags.
  unknown_tag,
  /// `found` is a number where an earlier value was text, or the other way round.
  unordered,
  /// `found` is a block, a handle or a capability, where none may come in.
  not_data,
};

struct Refusal {
  Fault fault = Fault::mismatch;
  /// By RFC 6901. It leads to `found`.
  std::string pointer;
  Value found;
  program::ShapeId shape;
  /// The use that reads the field at fault, or the nearest one around the place.
  program::UseId reader;
  std::string field;
};

/// Adds one step to an RFC 6901 pointer.
void extend_pointer(std::string& pointer, std::string_view token);

/// A pointer as a message shows it: escaped, cut if it is long, and in words if it is empty.
std::string describe_pointer(std::string_view pointer);

/// A value as a message names it, such as `the text "12kB"` or `a list`.
std::string describe_value(const Value& value);

/// "the keys a, b and 7 more", or "no keys".
std::string describe_keys(const Value& record);

/// "did you mean `name`?", if the record has a key that is near this one.
std::optional<std::string> suggest_key(const Value& record, std::string_view key);

/// `origin` says where the value was read, if that helps to find it: "line 5 of events.jsonl".
Failure refusal_failure(const Door& door, const Refusal& refusal, std::string_view origin = {});

} // namespace leat::codec
