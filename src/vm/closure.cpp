#include "vm/closure.hpp"

#include "value/layout.hpp"
#include "vm/bytecode.hpp"
#include "vm/code.hpp"

#include <bit>
#include <memory>
#include <new>

namespace leat::vm {

Value bare_closure(const Prototype& prototype) {
  prototype.code->retain();
  return {Tag::closure, prototype.code, std::bit_cast<std::uint64_t>(&prototype)};
}

Value capturing_closure(const Prototype& prototype, std::span<Value> captures) {
  CellsObject* object = new_cells(1 + captures.size());
  new (object->cells()) Value(bare_closure(prototype));
  std::uninitialized_move_n(captures.data(), captures.size(), object->cells() + 1);
  return {Tag::closure, object, std::bit_cast<std::uint64_t>(&prototype)};
}

ClosureParts closure_parts(const Value& closure) {
  assert(closure.is(ValueKind::closure));
  const Prototype& prototype = prototype_in(closure);
  const std::span<const Value> cells = held_values(closure.object());
  return {.code = *prototype.code,
          .function = prototype.function,
          .captures = cells.empty() ? cells : cells.subspan(1)};
}

PartialParts partial_parts(const Value& partial) {
  assert(partial.is(ValueKind::partial));
  const std::span<const Value> cells = held_values(partial.object());
  return {.closure = cells.front(), .arguments = cells.subspan(1)};
}

std::size_t missing_arguments(const Value& function) {
  if (function.is(ValueKind::closure)) {
    return prototype_in(function).parameter_count;
  }
  const PartialParts parts = partial_parts(function);
  return prototype_in(parts.closure).parameter_count - parts.arguments.size();
}

Value make_partial(const Value& function, std::span<Value> arguments) {
  assert(arguments.size() < missing_arguments(function));
  const std::span<const Value> earlier = function.is(ValueKind::closure)
                                             ? std::span<const Value>(&function, 1)
                                             : held_values(function.object());
  CellsObject* object = new_cells(earlier.size() + arguments.size());
  Value* later = std::uninitialized_copy_n(earlier.data(), earlier.size(), object->cells());
  std::uninitialized_move_n(arguments.data(), arguments.size(), later);
  return {Tag::partial, object};
}

} // namespace leat::vm
