#include "wire/node_layout.hpp"

#include "wire/frame.hpp"

namespace leat::wire {

NodeLayout layout_of(program::Op op) {
  using enum program::Op;
  constexpr std::uint32_t unlimited = NodeLayout::unlimited;
  switch (op) {
  case constant:
    return {Datum::constant, 0};
  case variant:
    return {Datum::constant, 1};
  case read:
    return {Datum::binding, 0};
  case bind:
    return {Datum::binding, 1};
  case match_tag:
    return {Datum::binding, 1, unlimited};
  case lookup:
    return {Datum::binding, 3};
  case handle:
    return {Datum::binding, 3, unlimited};
  case recover:
    return {Datum::optional_binding, 2};
  case closure:
    return {Datum::function, 0};
  case builtin:
    return {Datum::builtin, 0, unlimited};
  case pipeline:
    return {Datum::plan, 1, unlimited};
  case bind_group:
  case sequence:
  case primitive:
  case concatenate:
  case list:
  case words:
  case object:
    return {Datum::number, 0, unlimited};
  case perform:
    return {Datum::number, 1, unlimited};
  case apply:
  case match_scalar:
    return {Datum::number, 2, unlimited};
  case loop:
    return {Datum::number, 2, 3};
  case branch:
    return {Datum::number, 3};
  case negate:
  case logical_not:
  case spread:
  case expect_length:
  case expect_at_least:
  case drop_first:
  case parameter:
    return {Datum::number, 1};
  case add:
  case subtract:
  case multiply:
  case divide:
  case floor_divide:
  case modulo:
  case equal:
  case not_equal:
  case less:
  case less_equal:
  case greater:
  case greater_equal:
  case entry:
  case field:
  case element:
  case update:
  case set_parameter:
  case abort:
    return {Datum::number, 2};
  }
  throw Malformed("an operation that this version does not have");
}

std::uint32_t operand_count(program::Primitive primitive, std::uint32_t found) {
  using enum program::Primitive;
  switch (primitive) {
  case home:
  case arguments:
  case environment:
  case script:
    return 0;
  case capture:
  case background:
    return 1;
  case module:
  case export_value:
  case readmit:
    return 2;
  case readmit_call:
    return 5;
  case expand_glob:
    return found | 1U;
  }
  throw Malformed("a primitive that this version does not have");
}

std::size_t part_count(types::Form form) {
  using enum types::Form;
  switch (form) {
  case variable:
  case unit:
  case boolean:
  case integer:
  case floating:
  case string:
  case bytes:
  case capability:
  case closed_tail:
  case present:
  case absent:
  case mode_none:
  case mode_bytes:
    return 0;
  case list:
  case record:
  case variant:
  case handle:
  case map_tail:
    return 1;
  case thunk:
  case field:
    return 3;
  case function:
    return 4;
  }
  throw Malformed("a type that this version does not have");
}

} // namespace leat::wire
