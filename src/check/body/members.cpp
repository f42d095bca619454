// `h.name`: performing an operation, or reading a field.
#include "base/text.hpp"
#include "check/body/infer.hpp"
#include "check/declarations.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"
#include "types/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::check {
namespace {

/// Which nodes of a scheme are variables that stand for part of a value, and not for a mode.
std::vector<bool> open_parts(const types::Scheme& scheme) {
  std::vector<bool> open(scheme.nodes.size());
  for (std::size_t at = 0; at < open.size(); ++at) {
    open[at] = scheme.nodes[at].form == Form::variable;
  }
  for (const types::SchemeNode& node : scheme.nodes) {
    if (node.form == Form::function || node.form == Form::thunk) {
      open[node.parts[node.parts.size() - 2]] = false;
      open[node.parts[node.parts.size() - 3]] = false;
    }
  }
  return open;
}

Typed call_operation(Body& body, Typed capability, const Effect& effect, const Operation& operation,
                     SyntaxId label, Call call) {
  OperationType type(body, operation, false, call.at);
  std::vector<Parameter> parameters;
  for (std::size_t at = 0; at < operation.arity; ++at) {
    parameters.push_back({type.parameter(at)});
  }
  if (body.probe.node) {
    body.observe(label, types::Thawer(body.store, operation.type, body.level).take());
  }
  const std::size_t given = call.arguments.size();
  if (given < operation.arity && call.feed != nullptr) {
    call.arguments.push_back(call.feed->take(parameters[given].type));
  } else if (given == 0 && !call.expands &&
             (call.parenthesised || body.store.form(parameters[0].type) == Form::unit)) {
    call.arguments.push_back({call.at, body.unit(call.at)});
  }
  const auto position = static_cast<std::uint32_t>(&operation - effect.operations.data());
  return saturate(body, std::move(call), operation.arity, [&](const Call& whole) {
    std::vector<NodeId> operands = pass_arguments(body, whole, parameters, {.by = whole.head});
    operands.insert(operands.begin(), capability.node);
    const NodeId perform = body.code.add(Op::perform, whole.at, operands, position);
    return Typed{type.receive(perform, operation.arity), type.result()};
  });
}

/// The effects, among those that a name can mean, that declare an operation.
std::vector<const Effect*> effects_with(const Declarations& declarations, std::string_view name) {
  std::vector<const Effect*> effects;
  for (const Effect& effect : declarations.effects) {
    if (operation_named(effect, name) != nullptr &&
        effect_named(declarations, effect.name) == &effect) {
      effects.push_back(&effect);
    }
  }
  return effects;
}

struct Selection {
  Typed base;
  SyntaxId base_at;
  SyntaxId label;
  SyntaxId at;
};

Typed select_known(Body& body, const Selection& member, std::optional<Call> call) {
  const types::Cell base = body.store[member.base.type];
  const Effect* effect = base.form == Form::capability
                             ? effect_labelled(body.query.declarations, base.label)
                             : nullptr;
  if (effect == nullptr) {
    const Typed field = read_field(body, member.base, member.base_at, member.label, member.at);
    body.observe(member.label, field.type);
    body.observe(member.at, field.type);
    return call ? call_value(body, field, std::move(*call)) : field;
  }
  const Operation* operation = operation_named(*effect, body.text(member.label));
  if (operation == nullptr) {
    report_unknown_operation(body, *effect, member.label);
    return body.poison(member.at);
  }
  const Call bare{.at = member.at, .head = member.at, .expands = true};
  return call_operation(body, member.base, *effect, *operation, member.label, call.value_or(bare));
}

/// Several effects declare the name, so another use of the capability must tell which is meant.
Typed select_later(Body& body, const Selection& member, std::optional<Call> call) {
  const Typed selected{body.code.add(Op::sequence, member.at, {member.base.node}), body.fresh()};
  body.choices.add(
      {.held = {member.base.type, selected.type}, .settle = [&body, member, selected](bool forced) {
         if (!forced && body.store.is_variable(member.base.type)) {
           return false;
         }
         const Typed known = select_known(body, member, std::nullopt);
         body.code.wrap(selected.node, [&](NodeId) {
           return body.code.add(Op::sequence, member.at, {known.node});
         });
         body.expect(known.type, selected.type, member.at, {.phrase = "its use"});
         return true;
       }});
  if (call && call->arguments.empty() && call->feed == nullptr) {
    call->arguments.push_back({call->at, body.unit(call->at)});
  }
  return call ? call_value(body, selected, std::move(*call)) : selected;
}

} // namespace

OperationType::OperationType(Body& body, const Operation& operation, bool in_clause, SyntaxId at)
    : body_(body), at_(at) {
  const types::Scheme& scheme = operation.type;
  const std::vector<bool> open = open_parts(scheme);
  std::uint32_t arrow = 0;
  for (std::size_t part = 0; part <= operation.arity; ++part) {
    const bool is_result = part == operation.arity;
    const bool is_received = is_result != in_clause;
    bool is_open = false;
    types::Thawer instance(body.store, scheme, body.level,
                           [&](std::uint32_t node, types::Cell& cell) {
                             if (open[node]) {
                               is_open = true;
                               cell.level = is_received ? types::weak_level : cell.level;
                               cell.kind.observed = !is_received;
                             }
                             return Type{};
                           });
    parts_.push_back(instance.take(is_result ? arrow : scheme.nodes[arrow].parts.front()));
    open_.push_back(is_open && is_received);
    arrow = is_result ? arrow : scheme.nodes[arrow].parts.back();
  }
}

NodeId OperationType::receive(NodeId value, std::size_t part) {
  if (!open_[part]) {
    return value;
  }
  const std::array operands{body_.code.unit(at_), value};
  const NodeId admitted = body_.code.primitive(program::Primitive::readmit, at_, operands);
  body_.doors.push_back({.call = admitted, .type = parts_[part]});
  return admitted;
}

void report_unknown_operation(Body& body, const Effect& effect, SyntaxId label) {
  std::vector<std::string_view> names;
  names.reserve(effect.operations.size());
  for (const Operation& operation : effect.operations) {
    names.emplace_back(operation.name);
  }
  const auto near = nearest_name(body.text(label), names);
  body.report(errors::unknown_operation, label,
              fmt::format("the effect `{}` has no operation `{}`", effect.name, body.text(label)),
              "unknown operation",
              near ? fmt::format("did you mean `{}`?", *near)
                   : fmt::format("it declares {}", names.empty() ? "none" : listed(names)))
      .fix = near.value_or("");
}

Typed infer_member(Body& body, Typed base, SyntaxId base_at, SyntaxId label, SyntaxId at,
                   std::optional<Call> call) {
  const Selection member{base, base_at, label, at};
  if (body.store.is_variable(base.type) && !body.store.is_weak(base.type)) {
    const std::vector<const Effect*> effects =
        effects_with(body.query.declarations, body.text(label));
    if (effects.size() > 1) {
      return select_later(body, member, std::move(call));
    }
    if (effects.size() == 1) {
      body.fits(base.type, body.store.make(Form::capability, {}, {}, effects[0]->label), at);
    }
  }
  return select_known(body, member, std::move(call));
}

} // namespace leat::check
