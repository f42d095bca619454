// Reads a builtin's type from its entry, afresh for each use, so that start-up reads none.
#pragma once

#include "types/modes.hpp"
#include "types/store.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace leat::check {

inline constexpr std::array<std::pair<std::string_view, types::Form>, 6> simple_types{{
    {"Unit", types::Form::unit},
    {"Bool", types::Form::boolean},
    {"Int", types::Form::integer},
    {"Float", types::Form::floating},
    {"String", types::Form::string},
    {"Bytes", types::Form::bytes},
}};

std::optional<types::Form> simple_type(std::string_view name);

/// A curried function whose last arrow has the modes, or a thunk if there are no parameters.
types::Type block_type(types::Store& store, std::span<const types::Type> parameters,
                       types::Modes modes, types::Type result, types::Origin origin = {});

/// The record that `try` gives its handler.
types::Type error_type(types::Store& store);

enum class Passing : std::uint8_t {
  plain,
  optional,
  /// A callback whose result is kept, or dropped.
  kept,
  dropped,
  /// Any number of words.
  scalar_words,
  data_words,
};

struct BuiltinParameter {
  /// For words, the kind of each as a variable.
  types::Type type;
  Passing passing = Passing::plain;
  /// Of a callback: its arrows.
  std::uint32_t arity = 0;
};

struct BuiltinType {
  std::vector<BuiltinParameter> parameters;
  types::Type result;
  /// Each mode is the join of these, taken once the arguments are known.
  std::vector<types::Type> inputs;
  std::vector<types::Type> outputs;
  /// The variable that the call carries a site for. That of a door is weak.
  types::Type door;
};

/// The notation is that of `program::BuiltinSignature`; a fault in it is an IntegrityFailure.
BuiltinType read_builtin_type(types::Store& store, std::string_view text, types::Level level);

} // namespace leat::check
