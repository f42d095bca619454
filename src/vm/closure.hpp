// Taking blocks apart and putting them together again. `Code::close` makes a closure.
#pragma once

#include "program/program.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <span>

namespace leat::vm {

class Code;

struct ClosureParts {
  const Code& code;
  program::FunctionId function;
  /// One for each of the function's `captures`. A recursive group's members have one list, in which
  /// none of them appears, so closures never form a cycle.
  std::span<const Value> captures;
};

ClosureParts closure_parts(const Value& closure);

/// A closure with some, but not all, of its arguments.
struct PartialParts {
  const Value& closure;
  std::span<const Value> arguments;
};

PartialParts partial_parts(const Value& partial);

/// How many more arguments a closure or a partial application takes before it runs.
std::size_t missing_arguments(const Value& function);

/// Adds fewer arguments than are missing to a closure or a partial application. They are moved
/// from.
Value make_partial(const Value& function, std::span<Value> arguments);

} // namespace leat::vm
