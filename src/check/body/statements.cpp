// Statements and their sequences.
#include "base/native_stack.hpp"
#include "check/body/infer.hpp"
#include "check/error_codes.hpp"

#include <array>

namespace leat::check {
namespace {

using syntax::Kind;

/// The statements that pass their flow on to parts of themselves.
bool branches_flow(const Body& body, SyntaxId node) {
  switch (body.kind(node)) {
  case Kind::statements:
  case Kind::conditional:
  case Kind::case_of:
  case Kind::fallback:
  case Kind::conjunction:
  case Kind::resume:
    return true;
  default:
    const program::BuiltinSignature* builtin = called_builtin(body, node);
    return builtin != nullptr && builtin->lowering == program::Lowering::recover;
  }
}

class SequenceInference {
public:
  SequenceInference(Body& body, SyntaxId node, Flow flow)
      : body_(body), node_(node), statements_(body.children(node)), flow_(flow) {}

  Typed infer() {
    const auto& steps = body_.query.names.steps;
    if (const auto scheduled = steps.find(node_.index); scheduled != steps.end()) {
      for (const Step& step : scheduled->second) {
        infer_step(step);
      }
    } else {
      for (std::size_t at = 0; at < statements_.size(); ++at) {
        infer_plain(at);
      }
    }
    const Typed value = value_ ? *value_ : infer_nothing(body_, node_, flow_);
    return {body_.code.sequence(node_, std::move(code_), value.node), value.type};
  }

private:
  void infer_step(const Step& step) {
    if (!step.is_group) {
      infer_plain(step.statements.front());
      return;
    }
    std::vector<SyntaxId> lets;
    lets.reserve(step.statements.size());
    for (const std::uint32_t at : step.statements) {
      lets.push_back(statements_[at]);
    }
    infer_group(body_, lets, code_, false);
  }

  void infer_plain(std::size_t position) {
    const SyntaxId statement = statements_[position];
    if (body_.kind(statement) == Kind::let) {
      infer_let(body_, statement, code_, false);
    } else if (position + 1 == statements_.size()) {
      value_ = infer_statement(body_, statement, flow_);
    } else {
      code_.push_back(infer_statement(body_, statement, {usage_dropped, false}).node);
    }
  }

  Body& body_;
  SyntaxId node_;
  std::span<const SyntaxId> statements_;
  Flow flow_;
  std::vector<NodeId> code_;
  std::optional<Typed> value_;
};

Typed infer_return(Body& body, SyntaxId node, Flow flow) {
  const SyntaxId given = body.child(node, 0);
  Typed value;
  if (body.kind(given) == Kind::omitted) {
    value = body.unit(node);
  } else if (is_value(body.kind(given))) {
    value = infer_value(body, given);
  } else {
    value = infer_statement(body, given, {});
  }
  if (flow.last) {
    return value;
  }
  body.report(errors::early_return, node,
              "`return` does not leave a block early, and more statements follow it",
              "the block would go on after this",
              "put the rest of the block in an `else { … }`; `exit` ends the script, and `fail` "
              "raises a failure");
  return body.unit(node);
}

Typed infer_background(Body& body, SyntaxId node) {
  const SyntaxId job = body.child(node, 0);
  const Computation run =
      body.measure(job, [&] { return infer_statement(body, job, {.usage = usage_dropped}); });
  const std::array operands{body.code.closure(job, {}, run.value.node)};
  return {body.code.primitive(program::Primitive::background, job, operands),
          body.type(Form::unit, node)};
}

/// As a statement, `!{ … }` just runs, unless a pipe turns out to want its value.
Typed infer_forced_statement(Body& body, SyntaxId node, Flow flow) {
  const auto run = [&] { return infer_forced(body, node, {.usage = flow.usage}); };
  if (body.usages[flow.usage] != Usage::undecided) {
    return run();
  }
  return keep_value(body, body.measure(node, run), flow.usage);
}

Typed infer_by_kind(Body& body, SyntaxId node, Flow flow) {
  switch (body.kind(node)) {
  case Kind::statements:
    return SequenceInference(body, node, flow).infer();
  case Kind::let: {
    std::vector<NodeId> statements;
    infer_let(body, node, statements, false);
    const Typed nothing = body.unit(node);
    return {body.code.sequence(node, std::move(statements), nothing.node), nothing.type};
  }
  case Kind::type_declaration:
  case Kind::effect_declaration:
    return body.unit(node);
  case Kind::pipeline:
    return infer_pipeline(body, node, body.children(node), flow);
  case Kind::decorated:
    return infer_pipeline(body, node, {&node, 1}, flow);
  case Kind::call:
    return starts_program(body, node) ? infer_pipeline(body, node, {&node, 1}, flow)
                                      : infer_call(body, node, flow);
  case Kind::application:
    return infer_call(body, node, flow);
  case Kind::expression:
    return body.kind(body.child(node, 0)) == Kind::application
               ? infer_call(body, body.child(node, 0), flow)
               : infer_value(body, node);
  case Kind::fallback:
    return infer_fallback(body, node, flow);
  case Kind::conjunction:
    return infer_conjunction(body, node, flow);
  case Kind::background:
    return infer_background(body, node);
  case Kind::conditional:
    return infer_conditional(body, node, flow);
  case Kind::case_of:
    return infer_case(body, node, flow);
  case Kind::return_value:
    return infer_return(body, node, flow);
  case Kind::handle:
    return infer_handle(body, node, flow);
  case Kind::resume:
    return infer_resume(body, node, flow);
  case Kind::force:
    return infer_forced_statement(body, node, flow);
  default:
    return is_value(body.kind(node)) ? infer_value(body, node) : body.poison(node);
  }
}

} // namespace

Typed infer_statement(Body& body, SyntaxId node, Flow flow) {
  const bool outer_siblings = std::exchange(body.among_siblings, false);
  const std::size_t problems_before = body.problems.size();
  const Typed value = with_stack_room([&] {
    if (ends_handle(flow) && !branches_flow(body, node)) {
      return end_handle(body, infer_by_kind(body, node, {}), node, flow);
    }
    return infer_by_kind(body, node, flow);
  });
  body.among_siblings = outer_siblings;
  if (flow.usage != usage_dropped) {
    return value;
  }
  // That a faulty statement also drops its value is not worth a second error.
  return body.problems.size() > problems_before ? body.unit(node) : discard(body, value, node);
}

Typed infer_nothing(Body& body, SyntaxId at, Flow flow) {
  return ends_handle(flow) ? end_handle(body, body.unit(at), at, flow) : body.unit(at);
}

} // namespace leat::check
