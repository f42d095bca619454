// Calls of values, and what calls of builtins and operations share with them.
#include "check/body/advice.hpp"
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::check {
namespace {

using syntax::Kind;

bool is_block_literal(const Body& body, const Argument& argument) {
  return !argument.value && body.kind(argument.syntax) == Kind::block;
}

std::string surplus_hint(Body& body, const Call& call, Type callee, std::size_t taken) {
  const Kind head = body.kind(call.head);
  if (head == Kind::defaulted) {
    return "a default is one value; a command there goes in !{ … }, as in $r[a] ?? !{die 'why'}";
  }
  std::string advice = operator_advice(body, call.arguments.front().syntax);
  const bool names_program =
      taken == 0 && head != Kind::command_name && body.store.form(callee) == Form::string;
  if (names_program && (advice.empty() || call.arguments.size() != 2)) {
    return fmt::format("to run the program that it names, write ^{}", body.spelling(call.head));
  }
  if (!advice.empty()) {
    return advice;
  }
  const program::BuiltinSignature* builtin = called_builtin(body, call.at);
  if ((head == Kind::command_name || head == Kind::dotted_name) && builtin == nullptr) {
    return fmt::format("put a nested call in !{{ … }}, and quote text that holds spaces; a program "
                       "of this name is run as ^{}",
                       body.spelling(call.head));
  }
  return "put a nested call in !{ … }, and quote text that holds spaces";
}

/// The call's first argument is one too many.
Typed report_surplus(Body& body, const Call& call, Type callee, std::size_t taken) {
  const bool is_block = taken > 0 || body.store.form(callee) == Form::thunk ||
                        body.meaning(call.head).sense == Sense::builtin;
  Problem& problem =
      body.report(errors::too_many_arguments, call.arguments.front().syntax,
                  is_block ? fmt::format("{} takes {}, but gets {}", body.quoted(call.head),
                                         counted(taken, "argument"), taken + call.arguments.size())
                           : fmt::format("{} is {}, not a block, so it takes no arguments",
                                         body.quoted(call.head), a_type(body.store, callee)),
                  "not expected", surplus_hint(body, call, callee, taken));
  body.add_label(problem, call.head, "called here");
  return body.poison(call.at);
}

/// The type after the arguments, as far as it is known.
Type type_after(Body& body, Type type, std::size_t arguments) {
  for (; arguments > 0 && body.store.form(type) == Form::function; --arguments) {
    type = body.store.inner(type);
  }
  return type;
}

Typed run_block(Body& body, Typed block, SyntaxId at) {
  if (body.store.is_variable(block.type)) {
    const Modes modes = body.fresh_modes();
    const Type thunk = body.demand(Form::thunk, at, {modes.input, modes.output, body.fresh()});
    if (!body.expect(block.type, thunk, at, {.phrase = "a command"})) {
      return body.poison(at);
    }
  }
  if (body.store.form(block.type) != Form::thunk) {
    return block;
  }
  body.note(types::modes_of(body.store, block.type));
  return {body.code.add(Op::apply, at, {block.node, body.code.unit(at)}),
          body.store.inner(block.type)};
}

Typed apply_value(Body& body, Typed callee, Call call, std::size_t taken_before) {
  std::vector<Parameter> parameters;
  std::vector<Modes> modes;
  Type type = callee.type;
  while (parameters.size() < call.arguments.size()) {
    if (body.store.is_variable(type)) {
      const bool is_last = parameters.size() + 1 == call.arguments.size();
      const Modes guess = is_last ? body.fresh_modes() : body.quiet();
      const Type function = body.demand(Form::function, call.at,
                                        {body.fresh(), guess.input, guess.output, body.fresh()});
      body.fits(type, function, call.at);
    }
    if (body.store.form(type) != Form::function) {
      call.arguments.erase(call.arguments.begin(),
                           call.arguments.begin() + static_cast<std::ptrdiff_t>(parameters.size()));
      return report_surplus(body, call, callee.type, taken_before + parameters.size());
    }
    parameters.push_back({body.store.part(type, 0)});
    modes.push_back(types::modes_of(body.store, type));
    type = body.store.inner(type);
  }
  for (Parameter& parameter : parameters) {
    parameter.usage = callback_usage(body, parameter.type, type, call.flow.usage);
  }
  std::vector<NodeId> operands = pass_arguments(body, call, parameters, {.by = call.head});
  for (const Modes& each : modes) {
    body.note(each);
  }
  operands.insert(operands.begin(), callee.node);
  return {body.code.add(Op::apply, call.at, operands), type};
}

Typed call_dotted(Body& body, const Call& call) {
  const auto parts = body.children(call.head);
  Typed base = infer_name(body, parts[0], body.text(parts[1]));
  for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
    base = infer_member(body, base, parts[at - 1], parts[at], call.head, std::nullopt);
  }
  return infer_member(body, base, parts[parts.size() - 2], parts.back(), call.head, call);
}

Typed call_member(Body& body, const Call& call) {
  const SyntaxId base = body.child(call.head, 0);
  const SyntaxId label = body.child(call.head, 1);
  const Typed value = body.kind(base) == Kind::variable ? infer_name(body, base, body.text(label))
                                                        : infer_value(body, base);
  return infer_member(body, value, base, label, call.head, call);
}

/// A block that takes the missing arguments. Those given are evaluated now, and once.
Typed expand_call(Body& body, Call call, std::size_t arity,
                  const std::function<Typed(const Call&)>& complete) {
  std::vector<NodeId> statements;
  for (Argument& argument : call.arguments) {
    if (!is_block_literal(body, argument) &&
        (argument.value || body.kind(argument.syntax) != Kind::index)) {
      const Typed value = infer_argument(body, argument, {});
      const BindingId held = body.code.hold(argument.syntax, value.node, statements);
      argument.value = {body.code.read(argument.syntax, held), value.type};
    }
  }
  std::vector<BindingId> parameters;
  std::vector<Type> parameter_types;
  while (call.arguments.size() < arity) {
    parameters.push_back(body.code.binding(call.head));
    parameter_types.push_back(body.fresh());
    call.arguments.push_back(
        {call.head, Typed{body.code.read(call.head, parameters.back()), parameter_types.back()}});
  }
  call.flow = {};
  const Computation run = body.measure(call.at, [&] { return complete(call); });
  const NodeId closure = body.code.closure(call.at, std::move(parameters), run.value.node);
  return {body.code.sequence(call.at, std::move(statements), closure),
          block_type(body.store, parameter_types, run.modes, run.value.type, body.origin(call.at))};
}

Typed infer_passed(Body& body, const Argument& argument, const Parameter& parameter) {
  if (parameter.takes_any_number && !argument.value) {
    const types::Kind kind = body.store[parameter.type].kind;
    if (const auto defaulted = infer_defaulted_number(body, argument.syntax, kind)) {
      return *defaulted;
    }
  }
  Typed value = infer_argument(body, argument, parameter.type, parameter.usage);
  if (body.store[parameter.type].kind.never_required) {
    value.type = fallback_type(body, value.type, argument.syntax);
  }
  return value;
}

} // namespace

Typed load_module(Body& body, SyntaxId call) {
  const Typed loader = infer_import(body, call, body.meaning(call).index, {});
  return {body.code.add(Op::apply, call, {loader.node, body.code.unit(call)}), loader.type};
}

Typed infer_call(Body& body, SyntaxId node, Flow flow, Feed* feed) {
  if (body.meaning(node).sense == Sense::import) {
    return with_zeros(body, load_module(body, node), node);
  }
  const auto words = body.children(node);
  const bool parenthesised = body.kind(node) == Kind::application;
  Call call{node, words[0], {}, flow, feed, parenthesised};
  call.arguments.reserve(words.size());
  for (const SyntaxId word : words.subspan(1)) {
    call.arguments.push_back({.syntax = word, .in_expression = parenthesised});
  }
  if (const Meaning head = body.meaning(call.head); head.sense == Sense::builtin) {
    return call_builtin(body, program::BuiltinId(head.index), std::move(call));
  }
  switch (body.kind(call.head)) {
  case Kind::command_name:
    return call_value(body, infer_name(body, words[0]), std::move(call));
  case Kind::dotted_name:
    return call_dotted(body, call);
  case Kind::member:
    return call_member(body, call);
  default:
    return call_value(body, infer_value(body, words[0]), std::move(call));
  }
}

Typed infer_argument(Body& body, const Argument& argument, Type expected, UsageId usage) {
  if (argument.value) {
    return *argument.value;
  }
  switch (body.kind(argument.syntax)) {
  case Kind::block:
    return infer_block(body, argument.syntax, expected, usage);
  case Kind::spread:
    body.report(
        errors::type_mismatch, argument.syntax,
        "only a program or `echo` takes a spread of arguments", "a block takes fixed ones",
        fmt::format("pass the list itself: {}", body.spelling(body.child(argument.syntax, 0))));
    return body.poison(argument.syntax);
  default:
    return argument.in_expression ? infer_operand(body, argument.syntax, expected)
                                  : infer_value(body, argument.syntax, expected);
  }
}

Typed call_value(Body& body, Typed callee, Call call) {
  // Data of a type that is not known yet would be taken for a block, and fail far from here.
  if (call.arguments.size() == 2 && !call.parenthesised && body.store.is_variable(callee.type) &&
      is_value(body.kind(call.head))) {
    if (std::string advice = operator_advice(body, call.arguments[0].syntax); !advice.empty()) {
      body.report(errors::too_many_arguments, call.arguments[0].syntax,
                  fmt::format("this would call {} with {} as an argument", body.quoted(call.head),
                              body.quoted(call.arguments[0].syntax)),
                  "is text here", std::move(advice));
      return body.poison(call.at);
    }
  }
  const Type rest = type_after(body, callee.type, call.arguments.size());
  if (call.feed != nullptr && call.feed->suits(rest)) {
    const bool is_known = body.store.form(rest) == Form::function;
    call.arguments.push_back(call.feed->take(is_known ? body.store.part(rest, 0) : body.fresh()));
  }
  if (call.arguments.empty() && call.parenthesised && body.store.form(callee.type) != Form::thunk &&
      !body.store.is_variable(callee.type)) {
    call.arguments.push_back({call.at, body.unit(call.at)});
  }
  if (call.arguments.empty()) {
    return run_block(body, callee, call.at);
  }
  return apply_value(body, callee, std::move(call), 0);
}

std::vector<NodeId> pass_arguments(Body& body, const Call& call,
                                   std::span<const Parameter> parameters, const Need& need) {
  std::vector<NodeId> operands(parameters.size());
  for (const bool blocks : {false, true}) {
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      const Argument& argument = call.arguments[at];
      if (is_block_literal(body, argument) == blocks) {
        const Typed value = infer_passed(body, argument, parameters[at]);
        body.expect(value.type, parameters[at].type, argument.syntax, need);
        operands[at] = value.node;
      }
    }
  }
  return operands;
}

UsageId callback_usage(Body& body, Type callback, Type call_result, UsageId call_usage) {
  if (call_usage == usage_kept || !body.store.is_variable(call_result)) {
    return usage_kept;
  }
  if (body.store.form(callback) == Form::function &&
      body.store.same(body.store.part(callback, 0), call_result)) {
    return usage_kept;
  }
  const Form form = body.store.form(callback);
  const bool hands_on = (form == Form::thunk || form == Form::function) &&
                        body.store.same(body.store.inner(callback), call_result);
  return hands_on ? call_usage : usage_kept;
}

Typed saturate(Body& body, Call call, std::size_t arity,
               const std::function<Typed(const Call&)>& complete) {
  if (call.arguments.size() < arity || call.expands) {
    return expand_call(body, std::move(call), arity, complete);
  }
  if (call.arguments.size() == arity) {
    return complete(call);
  }
  Call rest = call;
  rest.arguments.erase(rest.arguments.begin(),
                       rest.arguments.begin() + static_cast<std::ptrdiff_t>(arity));
  call.arguments.resize(arity);
  call.flow = {};
  const std::size_t problems_before = body.problems.size();
  const Typed result = complete(call);
  if (body.store.form(result.type) == Form::function) {
    return apply_value(body, result, std::move(rest), arity);
  }
  // With the count wrong, complaints about the arguments' types would only mislead.
  body.problems.resize(problems_before);
  return report_surplus(body, rest, result.type, arity);
}

} // namespace leat::check
