// Calls of builtins: their words, callbacks, doors and special lowerings.
#include "check/body/advice.hpp"
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"
#include "check/error_codes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::check {
namespace {

using program::Lowering;
using syntax::Kind;

bool takes_words(const BuiltinType& type) {
  return !type.parameters.empty() && (type.parameters.back().passing == Passing::scalar_words ||
                                      type.parameters.back().passing == Passing::data_words);
}

/// How many arguments a call must have before it is made.
std::size_t required_arguments(const BuiltinType& type) {
  const bool is_flexible =
      takes_words(type) ||
      (!type.parameters.empty() && type.parameters.back().passing == Passing::optional);
  return type.parameters.size() - (is_flexible ? 1 : 0);
}

void refuse_echo_flags(Body& body, const Call& call) {
  if (call.arguments.size() < 2 || call.arguments[0].value) {
    return;
  }
  const SyntaxId first = call.arguments[0].syntax;
  const std::string_view flag = body.text(first);
  if (body.kind(first) == Kind::text && body.tree[first].marked &&
      (flag == "-n" || flag == "-e" || flag == "-ne" || flag == "-en")) {
    body.report(
        errors::echo_flag, first, fmt::format("leat's `echo` has no flag `{}`", flag),
        "would be printed as it is",
        fmt::format("`to-string` writes without a line end, and double quotes take escapes; "
                    "the program is ^echo, and '{}' is the text",
                    flag));
  }
}

/// The arrow of a callback's type that has its modes and its result.
Type last_arrow(Body& body, Type callback, std::uint32_t arity) {
  for (; arity > 1; --arity) {
    callback = body.store.inner(callback);
  }
  return callback;
}

/// Makes a callback give its output in place of its `()`.
void capture_callback(Body& body, NodeId callback, std::uint32_t arity, SyntaxId at) {
  Emitter& code = body.code;
  if (code[callback].op == Op::closure && code.function_of(callback).parameters.size() == arity) {
    capture_output(body, code.function_of(callback).body, at);
    return;
  }
  code.wrap(callback, [&](NodeId command) {
    std::vector<NodeId> statements;
    std::vector<NodeId> operands{code.read(at, code.hold(at, command, statements))};
    std::vector<BindingId> parameters;
    do {
      parameters.push_back(code.binding(at));
      operands.push_back(code.read(at, parameters.back()));
    } while (parameters.size() < arity);
    const NodeId call = code.add(Op::apply, at, operands);
    capture_output(body, call, at);
    return code.sequence(at, std::move(statements), code.closure(at, std::move(parameters), call));
  });
}

/// One call that has all the arguments that it needs.
class BuiltinCall {
public:
  BuiltinCall(Body& body, program::BuiltinId builtin, const BuiltinType& type, const Call& call)
      : body_(body), builtin_(builtin), signature_(body.query.builtins.signature(builtin)),
        type_(type), call_(call) {}

  Typed infer() {
    if (signature_.lowering == Lowering::recover) {
      return infer_try(body_, call_);
    }
    if (signature_.lowering == Lowering::update) {
      return infer_update(body_, call_);
    }
    pass_fixed();
    pass_rest();
    if (signature_.lowering == Lowering::within) {
      check_handlers(body_, type_.parameters[0].type, call_.arguments[0].syntax);
    }
    for (const Type input : type_.inputs) {
      body_.note({input, body_.mode_none});
    }
    for (const Type output : type_.outputs) {
      body_.note({body_.mode_none, output});
    }
    return {emit(), type_.result};
  }

private:
  /// As the last parameter of `float`, `round` and `fixed` does.
  bool takes_any_number(Type parameter) const {
    const auto shares_it = [&](const BuiltinParameter& other) {
      return body_.store.same(other.type, parameter);
    };
    const Form result = body_.store.form(type_.result);
    const types::Kind kind = body_.store[parameter].kind;
    return (result == Form::integer || result == Form::floating || result == Form::string) &&
           (kind == types::number_kind || kind == types::comparable_kind) &&
           std::ranges::count_if(type_.parameters, shares_it) == 1;
  }

  /// A callback whose result is kept is passed at a type with its own result and output.
  Parameter parameter_for(const BuiltinParameter& parameter) {
    if (parameter.passing == Passing::dropped) {
      return {parameter.type, usage_dropped};
    }
    if (parameter.passing != Passing::kept) {
      return {parameter.type, callback_usage(body_, parameter.type, type_.result, call_.flow.usage),
              takes_any_number(parameter.type)};
    }
    std::vector<Type> arguments;
    for (Type arrow = parameter.type; arguments.size() < parameter.arity;) {
      arguments.push_back(body_.store.part(arrow, 0));
      arrow = body_.store.inner(arrow);
    }
    const Type arrow = last_arrow(body_, parameter.type, parameter.arity);
    const Modes modes{types::modes_of(body_.store, arrow).input, body_.fresh()};
    return {block_type(body_.store, arguments, modes, body_.fresh())};
  }

  void keep_result(std::size_t position, Type passed) {
    const std::uint32_t arity = type_.parameters[position].arity;
    const SyntaxId at = call_.arguments[position].syntax;
    const NodeId callback = operands_[position];
    const Type given = last_arrow(body_, passed, arity);
    const Type declared = last_arrow(body_, type_.parameters[position].type, arity);
    // A call that may be dropped gives a list of the results; any other looks at them.
    const bool only_lists =
        body_.store.form(type_.result) == Form::list &&
        body_.store.same(body_.store.inner(type_.result), body_.store.inner(declared));
    Body& body = body_;
    const Outcome outcome = keep_outcome(
        body, {body.store.inner(given), types::modes_of(body.store, given).output},
        {at, only_lists ? call_.flow.usage : usage_kept, true,
         [&body, callback, arity, at] { capture_callback(body, callback, arity, at); }});
    body.expect(outcome.type, body.store.inner(declared), at,
                {.phrase = "the result of its callback"});
    std::ignore = types::unify_modes(body.store, outcome.output,
                                     types::modes_of(body.store, declared).output);
  }

  void pass_fixed() {
    const std::size_t count =
        takes_words(type_) ? required_arguments(type_) : call_.arguments.size();
    std::vector<Parameter> parameters;
    for (std::size_t at = 0; at < count; ++at) {
      parameters.push_back(parameter_for(type_.parameters[at]));
    }
    if (count == 2 && body_.store.same(parameters[0].type, parameters[1].type)) {
      // What `assert-equal` wants is only compared, so it need not close what it got.
      body_.fits(parameters[0].type, body_.fresh({.never_required = true}), call_.at);
    }
    operands_ = pass_arguments(body_, call_, parameters, {.word = signature_.name});
    for (std::size_t at = 0; at < count; ++at) {
      const BuiltinParameter& declared = type_.parameters[at];
      if (declared.passing == Passing::kept) {
        keep_result(at, parameters[at].type);
      } else if (declared.passing == Passing::dropped) {
        const Type result = body_.store.inner(last_arrow(body_, declared.type, declared.arity));
        check_droppable(body_, result, call_.arguments[at].syntax);
      }
    }
  }

  void pass_rest() {
    if (operands_.size() == type_.parameters.size()) {
      return;
    }
    if (!takes_words(type_)) {
      operands_.push_back(body_.code.unit(call_.at));
      return;
    }
    const BuiltinParameter& rest = type_.parameters.back();
    std::vector<NodeId> words;
    infer_words(body_, std::span(call_.arguments).subspan(operands_.size()),
                body_.store[rest.type].kind, call_.head, words);
    const Op op = rest.passing == Passing::scalar_words ? Op::words : Op::list;
    operands_.push_back(body_.code.add(op, call_.at, words));
  }

  NodeId emit_loop(program::Loop loop) {
    return body_.code.add(Op::loop, call_.at, operands_, static_cast<std::uint32_t>(loop));
  }

  NodeId emit() {
    switch (signature_.lowering) {
    case Lowering::for_each:
      std::ranges::reverse(operands_);
      return emit_loop(program::Loop::each);
    case Lowering::each:
      return emit_loop(program::Loop::each);
    case Lowering::map:
      return emit_loop(program::Loop::map);
    case Lowering::filter:
      return emit_loop(program::Loop::filter);
    case Lowering::fold:
      return emit_loop(program::Loop::fold);
    case Lowering::first:
      return emit_loop(program::Loop::first);
    case Lowering::any:
      return emit_loop(program::Loop::any);
    case Lowering::all:
      return emit_loop(program::Loop::all);
    case Lowering::until_done:
      return emit_loop(program::Loop::until_done);
    case Lowering::sum:
      return body_.code.add(Op::add, call_.at,
                            {emit_call(), zero_of(body_, type_.result, call_.at)});
    case Lowering::negation:
      return body_.code.add(Op::logical_not, call_.at, operands_);
    default:
      return emit_call();
    }
  }

  NodeId emit_call() {
    const NodeId node = body_.code.add(Op::builtin, call_.at, operands_, builtin_.index);
    if (type_.door) {
      const auto reads = [&](Type mode) { return body_.store.form(mode) == Form::mode_bytes; };
      body_.doors.push_back(
          {.call = node,
           .type = type_.door,
           .decodes = std::ranges::any_of(type_.inputs, reads),
           .reaches_values = signature_.lowering == Lowering::use || gives_handle_,
           .is_answer = !signature_.is_door()});
      body_.observe(call_.head, type_.door, true);
    }
    return node;
  }

  Body& body_;
  program::BuiltinId builtin_;
  const program::BuiltinSignature& signature_;
  const BuiltinType& type_;
  const Call& call_;
  std::vector<NodeId> operands_;
  bool gives_handle_ = body_.store.form(type_.result) == Form::handle;
};

/// If the call's own arguments were refused, and the mistake is a familiar one, says it once.
void advise(Body& body, const program::BuiltinSignature& builtin, const BuiltinType& type,
            const Call& call, std::size_t first_problem) {
  const Anchor refused = body.problems[first_problem].labels.front().place.anchor;
  const auto is_refused = [&](const Argument& argument) {
    return body.query.extent.anchor(argument.syntax) == refused;
  };
  if (takes_words(type) || std::ranges::none_of(call.arguments, is_refused)) {
    return;
  }
  if (std::string hint = builtin_advice(body, builtin, type, call); !hint.empty()) {
    body.problems.resize(first_problem + 1);
    body.problems.back().hint = std::move(hint);
  }
}

/// The builtin's type at this call, for an editor.
void observe_builtin(Body& body, SyntaxId head, const BuiltinType& type) {
  if (!body.probe.node) {
    return;
  }
  std::vector<Type> parameters;
  for (const BuiltinParameter& parameter : type.parameters) {
    parameters.push_back(parameter.type);
  }
  const Modes modes{type.inputs.empty() ? body.mode_none : type.inputs.front(),
                    type.outputs.empty() ? body.mode_none : type.outputs.front()};
  body.observe(head, block_type(body.store, parameters, modes, type.result));
}

} // namespace

Typed call_builtin(Body& body, program::BuiltinId builtin, Call call) {
  const program::BuiltinSignature& signature = body.query.builtins.signature(builtin);
  const BuiltinType type = read_builtin_type(body.store, signature.type, body.level);
  observe_builtin(body, call.head, type);
  const std::size_t required = required_arguments(type);
  if (call.arguments.size() < required && call.feed != nullptr) {
    call.arguments.push_back(call.feed->take(type.parameters[call.arguments.size()].type));
  }
  if (call.arguments.empty() && call.parenthesised && required > 0) {
    call.arguments.push_back({call.at, body.unit(call.at)});
  }
  if (signature.name == "echo") {
    refuse_echo_flags(body, call);
  }
  const std::size_t most = takes_words(type) ? SIZE_MAX : type.parameters.size();
  const std::size_t arity =
      call.expands ? type.parameters.size() : std::clamp(call.arguments.size(), required, most);
  const std::size_t first_problem = body.problems.size();
  const Typed result = saturate(body, call, arity, [&](const Call& whole) {
    return BuiltinCall(body, builtin, type, whole).infer();
  });
  if (body.problems.size() > first_problem) {
    advise(body, signature, type, call, first_problem);
  }
  return result;
}

Typed builtin_as_value(Body& body, program::BuiltinId builtin, SyntaxId at) {
  return call_builtin(body, builtin, {.at = at, .head = at, .expands = true});
}

const program::BuiltinSignature* called_builtin(const Body& body, SyntaxId node) {
  if (body.kind(node) != Kind::call) {
    return nullptr;
  }
  const Meaning head = body.meaning(body.child(node, 0));
  return head.sense == Sense::builtin
             ? &body.query.builtins.signature(program::BuiltinId(head.index))
             : nullptr;
}

} // namespace leat::check
