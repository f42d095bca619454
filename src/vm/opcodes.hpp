// The instruction set. This table is its specification: each row names an opcode, and the member of
// the interpreter's `Step` that carries it out.
//
// `a`, `b` and `c` are registers, and `b..c` is the run of them from `b` up to `c`. `k` is the
// instruction's literal. Every register always holds a value, and writing one releases the old
// value. An operand that is *taken* is left as `()`. An operand that *may be taken* is taken if the
// instruction's flags say so, and is otherwise left alone.
//
// A call works in a *window* at the top of the caller's frame: the function in `a`, a link to the
// caller in the next register, and then the arguments, which become the callee's first registers.
// The result replaces the function.
#pragma once

#include <cstdint>

// clang-format off
#define LEAT_OPCODES(OP)                                                                           \
  /* a = b; a = b, taken; a = k; a = (). */                                                        \
  OP(copy, copy())                                                                                 \
  OP(move, move())                                                                                 \
  OP(load, load())                                                                                 \
  OP(clear, clear())                                                                               \
  /* a = the running closure's capture number k. */                                                \
  OP(load_capture, load_capture())                                                                 \
  /* a = function k, which captures nothing; or which shares the captures of closure b. */         \
  OP(load_function, load_function())                                                               \
  OP(load_sibling, load_sibling())                                                                 \
  /* a = function k, capturing b..c, taken. */                                                     \
  OP(make_closure, make_closure())                                                                 \
                                                                                                   \
  /* a = b OP c, or b OP k, on Ints. A literal divisor is positive. */                             \
  OP(add_int, integer_arithmetic<Arithmetic::add, Right::c>())                                     \
  OP(add_int_literal, integer_arithmetic<Arithmetic::add, Right::k>())                             \
  OP(subtract_int, integer_arithmetic<Arithmetic::subtract, Right::c>())                           \
  OP(subtract_int_literal, integer_arithmetic<Arithmetic::subtract, Right::k>())                   \
  OP(multiply_int, integer_arithmetic<Arithmetic::multiply, Right::c>())                           \
  OP(multiply_int_literal, integer_arithmetic<Arithmetic::multiply, Right::k>())                   \
  OP(floor_divide_int, integer_arithmetic<Arithmetic::floor_divide, Right::c>())                   \
  OP(floor_divide_int_literal, integer_arithmetic<Arithmetic::floor_divide, Right::k>())           \
  OP(modulo_int, integer_arithmetic<Arithmetic::modulo, Right::c>())                               \
  OP(modulo_int_literal, integer_arithmetic<Arithmetic::modulo, Right::k>())                       \
  /* The same on Floats. */                                                                        \
  OP(add_float, float_arithmetic<Arithmetic::add, Right::c>())                                     \
  OP(add_float_literal, float_arithmetic<Arithmetic::add, Right::k>())                             \
  OP(subtract_float, float_arithmetic<Arithmetic::subtract, Right::c>())                           \
  OP(subtract_float_literal, float_arithmetic<Arithmetic::subtract, Right::k>())                   \
  OP(multiply_float, float_arithmetic<Arithmetic::multiply, Right::c>())                           \
  OP(multiply_float_literal, float_arithmetic<Arithmetic::multiply, Right::k>())                   \
  OP(divide_float, float_arithmetic<Arithmetic::divide, Right::c>())                               \
  OP(divide_float_literal, float_arithmetic<Arithmetic::divide, Right::k>())                       \
  /* The same on numbers of any type. */                                                           \
  OP(add, any_arithmetic<Arithmetic::add>())                                                       \
  OP(subtract, any_arithmetic<Arithmetic::subtract>())                                             \
  OP(multiply, any_arithmetic<Arithmetic::multiply>())                                             \
  OP(divide, any_arithmetic<Arithmetic::divide>())                                                 \
  OP(floor_divide, any_arithmetic<Arithmetic::floor_divide>())                                     \
  OP(modulo, any_arithmetic<Arithmetic::modulo>())                                                 \
  /* a = -b. */                                                                                    \
  OP(negate, negate_number())                                                                      \
                                                                                                   \
  /* Jumps: always; if b is true; if b is false. These and the comparisons only go forward. */     \
  OP(jump, jump())                                                                                 \
  OP(jump_if, jump_by_truth<true>())                                                               \
  OP(jump_unless, jump_by_truth<false>())                                                          \
  /* Jump if b OP c, or b OP k, on Ints or on Floats. */                                           \
  OP(less_int, jump_by_ints<std::less<>, Right::c>())                                              \
  OP(less_equal_int, jump_by_ints<std::less_equal<>, Right::c>())                                  \
  OP(equal_int, jump_by_ints<std::equal_to<>, Right::c>())                                         \
  OP(not_equal_int, jump_by_ints<std::not_equal_to<>, Right::c>())                                 \
  OP(less_int_literal, jump_by_ints<std::less<>, Right::k>())                                      \
  OP(less_equal_int_literal, jump_by_ints<std::less_equal<>, Right::k>())                          \
  OP(greater_int_literal, jump_by_ints<std::greater<>, Right::k>())                                \
  OP(greater_equal_int_literal, jump_by_ints<std::greater_equal<>, Right::k>())                    \
  OP(equal_int_literal, jump_by_ints<std::equal_to<>, Right::k>())                                 \
  OP(not_equal_int_literal, jump_by_ints<std::not_equal_to<>, Right::k>())                         \
  OP(less_float, jump_by_floats<std::less<>, Right::c>())                                          \
  OP(less_equal_float, jump_by_floats<std::less_equal<>, Right::c>())                              \
  OP(less_float_literal, jump_by_floats<std::less<>, Right::k>())                                  \
  OP(less_equal_float_literal, jump_by_floats<std::less_equal<>, Right::k>())                      \
  OP(greater_float_literal, jump_by_floats<std::greater<>, Right::k>())                            \
  OP(greater_equal_float_literal, jump_by_floats<std::greater_equal<>, Right::k>())                \
  /* Jump if the order of b and c, or b and k, is among the hint's outcomes. */                    \
  OP(order, jump_by_order<Right::c>())                                                             \
  OP(order_literal, jump_by_order<Right::k>())                                                     \
  /* The same for any data, where all that differs counts as less. b and c may be taken. */        \
  OP(equality, jump_by_equality<Right::c>())                                                       \
  OP(equality_literal, jump_by_equality<Right::k>())                                               \
  /* Jump unless variant b has the tag k. */                                                       \
  OP(jump_unless_tag, jump_unless_tag())                                                           \
                                                                                                   \
  /* Loops. While b counts up to c, or c counts through list b: a = the next item; jump back. */   \
  OP(next_in_range, next_in_range())                                                               \
  OP(next_in_list, next_in_list())                                                                 \
  /* Jumps back unless b is the text k. */                                                         \
  OP(next_unless, next_unless())                                                                   \
  /* a = builtin k of each item of list b, taken. Register c holds the builtin's argument. */      \
  OP(map_builtin, map_builtin())                                                                   \
  /* a = an empty list with room for as many items as list b. */                                   \
  OP(reserve_list, reserve_list())                                                                 \
                                                                                                   \
  /* Calls the block in b, which may be a itself, in the window a..c. */                           \
  OP(call, call())                                                                                 \
  /* Calls the code at the jump, whose frame will end at c, in the window a..b. A sibling shares   \
     the running closure's captures, and any other function has none. */                           \
  OP(call_function, call_known<false>())                                                           \
  OP(call_sibling, call_known<true>())                                                             \
  /* Replaces this call by one in the window a..b. No register from c on needs releasing. */       \
  OP(tail_call, tail_call())                                                                       \
  /* The same when the function calls itself: it jumps back to its start. The hint counts the      \
     first parameters that stay as they are, and are not in the window. */                         \
  OP(repeat, repeat())                                                                             \
  /* Returns b. No register from c on needs releasing. */                                          \
  OP(finish, finish())                                                                             \
  /* a = builtin k, or the node's primitive or pipeline, of b..c, taken. */                        \
  OP(builtin, call_builtin())                                                                      \
  OP(host, call_host())                                                                            \
                                                                                                   \
  /* a = the text, the list, or the record with the keys of k, of b..c, taken. */                  \
  OP(concatenate, concatenate())                                                                   \
  OP(make_list, make_list())                                                                       \
  OP(make_record, make_record())                                                                   \
  /* a = the variant with the tag k and the payload b, which may be taken. */                      \
  OP(make_variant, make_variant())                                                                 \
  /* Change list a: add b, taken, at its back or its front; add the items of b, taken; turn each   \
     scalar into text. */                                                                          \
  OP(push_back, push_at_back())                                                                    \
  OP(push_front, push_at_front())                                                                  \
  OP(append, append())                                                                             \
  OP(make_words, make_words())                                                                     \
  /* Adds b, taken, to list a, which `reserve_list` made. */                                       \
  OP(push_reserved, push_into_room())                                                              \
  /* Change record a: set the key c or k to b, taken; set each field of b, taken. With a hint of   \
     1, a null in b replaces nothing. */                                                           \
  OP(set_field, set_field<Right::c>())                                                             \
  OP(set_field_literal, set_field<Right::k>())                                                     \
  OP(merge, merge())                                                                               \
  /* Changes a at the path that b..c holds, to the value that ends the run. */                     \
  OP(update, update())                                                                             \
                                                                                                   \
  /* a = a part of b, which may be taken: its key c or k; its element c; its payload. The hint is  \
     where the key was last found. With `takes_part`, a b that is unique gives the part up. */     \
  OP(field, field<Right::c, IfAbsent::fail>())                                                     \
  OP(field_literal, field<Right::k, IfAbsent::fail>())                                             \
  OP(element, element<IfAbsent::fail>())                                                           \
  OP(payload, payload())                                                                           \
  /* The same, but they jump if it is absent or a null field. */                                   \
  OP(try_field, field<Right::c, IfAbsent::jump>())                                                 \
  OP(try_field_literal, field<Right::k, IfAbsent::jump>())                                         \
  OP(try_element, element<IfAbsent::jump>())                                                       \
  /* a = the tag of variant b. */                                                                  \
  OP(tag, tag())                                                                                   \
  /* Fails unless list a has k elements, or more if the hint is 1. */                              \
  OP(expect_length, expect_length())                                                               \
  /* Drops the first k elements of list a. */                                                      \
  OP(drop_first, drop_first())                                                                     \
                                                                                                   \
  /* Until the next `end_guard`, a failure releases the registers from a on and takes the jump.    \
     With a hint of 1, it puts the error record in a. */                                           \
  OP(begin_recover, begin_recover())                                                               \
  /* a = a capability of the label, parameter and clauses in b..c, taken. It expires at the next   \
     `end_guard`. An abort releases the registers from a on, puts its value in a, and jumps. */    \
  OP(begin_handle, begin_handle())                                                                 \
  OP(end_guard, end_guard())                                                                       \
  /* Calls clause number k, in the window a..c, of the capability that is its first argument. */   \
  OP(perform, perform())                                                                           \
  /* a = the parameter of capability b; that parameter = c, taken; its `handle` ends with c. */    \
  OP(parameter, parameter())                                                                       \
  OP(set_parameter, set_parameter())                                                               \
  OP(abort, abort())                                                                               \
  /* Capability b, if no other thread has it, lets go of a parameter that is being replaced. */    \
  OP(release_parameter, release_parameter())                                                       \
                                                                                                   \
  /* The compiler emits neither of these. A call returns to one if it had to move to a new         \
     segment of the stack, or if it has arguments left to give to its result. */                   \
  OP(leave_segment, leave_segment())                                                               \
  OP(apply_rest, apply_rest())                                                                     \
  /* Nor this, which stores a result of the state's batch, and starts the next call or halts. */   \
  OP(apply_next, apply_next())
// clang-format on

namespace leat::vm {

enum class Opcode : std::uint8_t {
#define LEAT_NAME(name, ...) name,
  LEAT_OPCODES(LEAT_NAME)
#undef LEAT_NAME
  /// Where a call from C++ returns to.
  halt,
};

} // namespace leat::vm
