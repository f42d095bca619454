// The checked program: every decision that running needs, and no syntax, position or display name.
#pragma once

#include "base/id.hpp"
#include "program/builtin_signature.hpp"
#include "program/pipeline_plan.hpp"
#include "program/site.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace leat::program {

using NodeId = Id<struct NodeTag>;
using BindingId = Id<struct BindingTag>;
using FunctionId = Id<struct FunctionTag>;
using ConstantId = Id<struct ConstantTag>;

/// Nodes form a tree. Each comment gives the datum, then the operands, which are evaluated in order
/// unless it says otherwise. Every node has a value; a statement's is `()`.
enum class Op : std::uint8_t {
  /// ConstantId.
  constant,
  /// BindingId.
  read,
  /// BindingId; value. Always an operand of a `sequence`, to whose end the binding lasts.
  bind,
  /// closure...: binds each function's `self`. They may name one another. Placed like `bind`.
  bind_group,
  /// node...: the value of the last, or `()` if there is none.
  sequence,
  /// FunctionId.
  closure,
  /// function, argument...: curried, so there may be fewer or more than it has parameters. A block
  /// without parameters is a function of one `()`.
  apply,
  /// BuiltinId; argument... A door has a site.
  builtin,
  /// Primitive; see there.
  primitive,
  /// PlanId; the stages' operands.
  pipeline,

  /// condition, then, else. Only the arm taken is evaluated, here and in the two below.
  branch,
  /// value, (constant, arm)..., last arm: the first arm whose constant equals the value.
  match_scalar,
  /// BindingId; variant, (text constant, arm)..., maybe a last arm for any other tag. The payload
  /// is bound in every arm but that last one.
  match_tag,
  /// BindingId or absent; body, handler. If the body fails, the error record is bound and the
  /// handler gives the value.
  recover,
  /// Loop; see there.
  loop,

  /// left, right. `ground` is the type of both operands, where the checker knows it. An ordering of
  /// no ground may compare an Int with a Float, exactly.
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  /// operand
  negate,
  logical_not,

  /// scalar...: one text.
  concatenate,
  /// (value | spread)...
  list,
  /// (scalar | spread of a list of scalars)...: a list of texts.
  words,
  /// (entry | spread)...: a record or a map, which differ only in type. Later keys win.
  object,
  /// key, value: the key is text. Only inside `object`.
  entry,
  /// value. Only inside `list`, `words` and `object`. With datum 1, a `null` field does not
  /// replace one that is already there.
  spread,
  /// ConstantId of the tag; payload.
  variant,

  /// object, text key. A missing key, which only a map can have, is a failure.
  field,
  /// list, Int, counted from the end if negative. Out of range is a failure.
  element,
  /// BindingId; path, found, otherwise. The path is a chain of `field` and `element` nodes, through
  /// their first operands, of which the outermost `steps` are tried. If one of those is absent, out
  /// of range or a `null` field, the value is `otherwise`; if not it is `found`, with the place's
  /// value bound.
  lookup,
  /// path, value: a copy of the root of the path, with the place that its outermost `steps` name
  /// replaced. A step that does not exist is a failure.
  update,
  /// count; list: the list, if it has exactly (or at least) that many elements.
  expect_length,
  expect_at_least,
  /// count; list: the list without its first elements.
  drop_first,

  /// BindingId; label (a text constant), initial parameter, clause closure..., body. The clauses
  /// stand in the order of the effect's operations, and each takes the capability before the
  /// operation's arguments. The capability is bound in the body, and expires with it.
  handle,
  /// The operation's position; capability, argument...: calls its clause, with all its arguments.
  perform,
  /// capability: its handler's parameter.
  parameter,
  /// capability, value: replaces the parameter.
  set_parameter,
  /// capability, value: ends the capability's `handle` with the value.
  abort,
};

/// Operations that the machine leaves to its host.
enum class Primitive : std::uint8_t {
  /// block: runs it, and gives its output less one line end.
  capture,
  /// literal, (wildcard, literal)...: texts. Gives the sorted matches; none is a failure.
  expand_glob,
  /// `~`, `$ARGS`, `$ENV`, and `$SCRIPT`, which is the path of the node's own file.
  home,
  arguments,
  environment,
  script,
  /// key, block: runs a module's block the first time that the session meets the key (text that
  /// changes with the module's path and content), and gives its record of names.
  module,
  /// block: runs it as a background job.
  background,
  /// Int, value: hands the session the value of that export.
  export_value,
  /// adapter, value, with a site: admits a value from code that was checked apart from this, such
  /// as an earlier unit. Where the site needs a block, the result holds `adapter shape inward
  /// block`, partly applied, in its place. With `steps` 1 the value is going `inward`, to that
  /// code.
  readmit,
  /// adapter, Int shape, Bool inward, block, argument, with the same site: the adapter's body. It
  /// calls the block, admitting whatever passes from the earlier unit to this one: the result, or
  /// the argument if the block came `inward` from this unit.
  readmit_call,
};

/// `until_done` is the library's `loop`, with the operands (function, initial value). `fold` has
/// (function, initial value, list), and the others (function, list).
enum class Loop : std::uint8_t { each, map, filter, first, any, all, until_done, fold };

/// Whether the result may hold an item after the function has looked at it.
constexpr bool keeps_items(Loop loop) {
  return loop == Loop::filter || loop == Loop::first;
}

/// The solved type, where an instruction can use it.
enum class Ground : std::uint8_t { unknown, boolean, integer, floating, string };

struct Node {
  Op op = Op::constant;
  Ground ground = Ground::unknown;
  /// On a `read`, `field` or `element`: nothing reads that place again, so its value may be moved.
  bool last_use = false;
  std::uint32_t datum = UINT32_MAX;
  /// Of a `lookup` or an `update`.
  std::uint32_t steps = 0;
  SiteId site;
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;

  bool operator==(const Node&) const = default;
};

using Constant = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Function {
  /// At least one, except in the entry function.
  std::vector<BindingId> parameters;
  NodeId body;
  /// The binding that names it, by `bind_group` or by a plain `bind`.
  BindingId self;
  /// The outer bindings that it reads. Set by `decide_ownership`.
  std::vector<BindingId> captures;
  /// It is never a value: a literal block that runs in its parent's frame, or one that nothing
  /// reaches. Set by `decide_ownership`.
  bool inlined = false;

  bool operator==(const Function&) const = default;
};

struct Program {
  /// Nodes that no function reaches may be among them.
  Table<NodeId, Node> nodes;
  std::vector<NodeId> operand_ids;
  Table<ConstantId, Constant> constants;
  Table<FunctionId, Function> functions;
  Table<PlanId, PipelinePlan> plans;
  Table<SiteId, Site> sites;
  /// Each binding is bound in exactly one place.
  std::uint32_t binding_count = 0;
  /// Its parameters are the bindings that the unit takes from its session.
  FunctionId entry;

  std::span<const NodeId> operands(NodeId id) const {
    return std::span(operand_ids).subspan(nodes[id].first_operand, nodes[id].operand_count);
  }

  bool operator==(const Program&) const = default;
};

} // namespace leat::program
