// Admission: holding a value to a site. One walker serves every format, `admit` and the session.
#pragma once

#include "codec/door.hpp"
#include "codec/refusal.hpp"
#include "value/value.hpp"

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace leat::codec {

/// Is given each block, handle or capability that stands where the site needs one, with that shape,
/// and gives what takes its place. It may throw. Without a hook, all three are refused there.
using OpaqueHook = std::function<Value(program::ShapeId shape, const Value& value)>;

/// Gives the value back whole, with the hook's replacements, or throws the refusal's failure and
/// leaves the fixings as they were. The value is held to `shape`, or else to the site's root.
/// A part that the value holds many times is walked once, and depth costs no stack.
Value admit(const Door& door, const Value& value, program::ShapeId shape = {},
            const OpaqueHook& hook = {});

/// One passage through a door. What its values fix reaches the session only at `commit`.
class Admission {
public:
  explicit Admission(const Door& door) : door_(door) {}

  const Door& door() const { return door_; }

  std::expected<Value, Refusal> check(const Value& value, program::ShapeId shape,
                                      const OpaqueHook& hook = {});

  /// Holds data to the site's root, or throws the refusal's failure. The pointer leads to the value
  /// within what the door gives, and the origin is as for `refusal_failure`.
  void require(const Value& value, std::string_view pointer = {}, std::string_view origin = {});

  /// Throws a refusal's failure if another thread has meanwhile fixed a variable the other way.
  void commit();

  /// What the session or this passage has fixed the variable to.
  std::optional<Ordered> fixed(std::uint32_t variable);

private:
  class Walker;

  Door door_;
  std::vector<Fixing> known_;
  std::vector<Fixing> pending_;
  /// For each pending fixing, how to refuse the value that made it.
  std::vector<Refusal> pending_causes_;
};

} // namespace leat::codec
