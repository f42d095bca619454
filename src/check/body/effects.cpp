// `handle`, its clauses, `resume` and `param`.
#include "base/text.hpp"
#include "check/body/infer.hpp"
#include "check/declarations.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

namespace leat::check {

struct Clause {
  const Effect& effect;
  const Operation& operation;
  /// The effect's name in the `handle`.
  SyntaxId handler;
  BindingId capability;
  /// Absent if the handler carries no parameter.
  Type parameter;
  Type handle_result;
};

namespace {

using syntax::Kind;

/// A clause for the operation, as one would write it.
std::string clause_form(const Operation& operation) {
  std::string parameters;
  for (std::uint32_t at = 0; at < operation.arity; ++at) {
    parameters += at == 0 ? "" : ", ";
    parameters += static_cast<char>('a' + (at % 26));
  }
  return fmt::format("{}({}) => …", operation.name, parameters);
}

/// The clause whose parameter is meant here, or null after saying why there is none.
const Clause* clause_with_parameter(Body& body, SyntaxId at, std::string_view use) {
  if (body.clause == nullptr) {
    body.report(errors::no_parameter, at, fmt::format("{} stands outside any clause", use),
                "no handler here",
                "a clause reads its handler's parameter: with (Counter init 0) as c { next() => "
                "param }");
    return nullptr;
  }
  if (!body.clause->parameter) {
    Problem& problem = body.report(
        errors::no_parameter, at, fmt::format("{} needs a handler that carries a parameter", use),
        "this handler has none",
        fmt::format("give it a first value: with ({} init 0) as …", body.clause->effect.name));
    body.add_label(problem, body.clause->handler, "no `init` here");
    return nullptr;
  }
  return body.clause;
}

class HandleInference {
public:
  HandleInference(Body& body, SyntaxId node, const Effect& effect)
      : body_(body), node_(node), effect_(effect), name_(body.child(node, 1)),
        binder_(body.child(node, 3)), clauses_(effect.operations.size()),
        written_(effect.operations.size()) {}

  Typed infer(Flow flow) {
    const SyntaxId initial = body_.child(node_, 2);
    const bool has_parameter = body_.kind(initial) != Kind::omitted;
    const Typed parameter = has_parameter ? infer_value(body_, initial) : body_.unit(node_);
    parameter_ = has_parameter ? parameter.type : Type{};

    std::vector<NodeId> unused;
    const Type capability =
        body_.store.make(Form::capability, {}, body_.origin(name_), effect_.label);
    const BindingId binding = bind_parameter(body_, binder_, capability, unused);
    const SyntaxId handled_at = body_.child(node_, 0);
    const Typed handled = infer_statement(body_, handled_at, {.usage = flow.usage});
    result_ = handled.type;
    require_data(handled_at);

    for (const SyntaxId clause : body_.children(node_).subspan(4)) {
      if (body_.kind(clause) == Kind::clause) {
        add_clause(clause);
      }
    }
    report_missing_clauses();
    std::vector<NodeId> operands{body_.code.text(name_, effect_.label), parameter.node};
    operands.insert(operands.end(), clauses_.begin(), clauses_.end());
    operands.push_back(handled.node);
    return {body_.code.add(Op::handle, node_, operands, binding.index), result_};
  }

private:
  void require_data(SyntaxId handled) {
    if (body_.fits(result_, body_.fresh(types::data_kind, name_), name_)) {
      return;
    }
    const std::string binder = body_.quoted(binder_);
    Problem& problem = body_.report(
        errors::escaping_capability, handled,
        fmt::format("this `handle` gives {}, through which {} could outlive its handler",
                    a_type(body_.store, result_), binder),
        "must be data",
        fmt::format("finish every use of {} inside the `handle`, and give back only data", binder));
    body_.add_label(problem, binder_, "lasts only as long as the `handle`");
    result_ = body_.fresh();
  }

  void add_clause(SyntaxId clause) {
    const SyntaxId label = body_.child(clause, 0);
    const Operation* operation = operation_named(effect_, body_.text(label));
    if (operation == nullptr) {
      report_unknown_operation(body_, effect_, label);
      has_unknown_clause_ = true;
      return;
    }
    const auto position = static_cast<std::size_t>(operation - effect_.operations.data());
    if (written_[position]) {
      Problem& problem =
          body_.report(errors::repeated_clause, label,
                       fmt::format("`{}` has two clauses", operation->name), "a second clause",
                       fmt::format("keep one, and choose inside it with `if` or "
                                   "`case`: {}",
                                   clause_form(*operation)));
      body_.add_label(problem, written_[position], "the first");
      return;
    }
    written_[position] = label;
    const std::size_t named = body_.children(body_.child(clause, 1)).size();
    if (named != operation->arity) {
      body_.report(errors::clause_arity, label,
                   fmt::format("`{}` takes {}, but its clause names {}", operation->name,
                               counted(operation->arity, "argument"), named),
                   "wrong number of arguments", fmt::format("write {}", clause_form(*operation)));
      return;
    }
    clauses_[position] = infer_clause(clause, *operation);
  }

  NodeId infer_clause(SyntaxId node, const Operation& operation) {
    OperationType type(body_, operation, true, body_.child(node, 0));
    const Clause clause{effect_,    operation, name_, body_.code.binding(binder_),
                        parameter_, result_};
    std::vector<BindingId> parameters{clause.capability};
    std::vector<NodeId> statements;
    for (const SyntaxId pattern : body_.children(body_.child(node, 1))) {
      const std::size_t at = parameters.size() - 1;
      if (type.admits(at)) {
        parameters.push_back(body_.code.binding(pattern));
        const NodeId received = type.receive(body_.code.read(pattern, parameters.back()), at);
        bind_pattern(body_, pattern, {received, type.parameter(at)}, pattern, statements);
      } else {
        parameters.push_back(bind_parameter(body_, pattern, type.parameter(at), statements));
      }
    }
    const SyntaxId answer_at = body_.child(node, 2);
    const Clause* outer = std::exchange(body_.clause, &clause);
    const Computation run = body_.measure(
        answer_at, [&] { return infer_statement(body_, answer_at, {.ends_clause = &clause}); });
    body_.clause = outer;

    // An operation that gives text may be answered by a command's output.
    Typed answer = run.value;
    if (body_.store.form(type.result()) == Form::string) {
      answer = keep_value(body_, run);
    } else {
      body_.note(run.modes);
    }
    body_.expect(answer.type, type.result(), answer_at,
                 {.phrase = fmt::format("the operation `{}`", operation.name)});
    return body_.code.closure(node, std::move(parameters),
                              body_.code.sequence(node, std::move(statements), answer.node));
  }

  void report_missing_clauses() {
    for (std::size_t at = 0; at < written_.size() && !has_unknown_clause_; ++at) {
      if (!written_[at]) {
        const Operation& operation = effect_.operations[at];
        body_.report(errors::missing_clause, name_,
                     fmt::format("this handler of `{}` has no clause for `{}`", effect_.name,
                                 operation.name),
                     fmt::format("`{}` is missing", operation.name),
                     fmt::format("every operation needs one; add {}", clause_form(operation)));
      }
    }
  }

  Body& body_;
  SyntaxId node_;
  const Effect& effect_;
  SyntaxId name_;
  SyntaxId binder_;
  Type parameter_;
  Type result_;
  /// Both in the order of the effect's operations.
  std::vector<NodeId> clauses_;
  std::vector<SyntaxId> written_;
  bool has_unknown_clause_ = false;
};

void report_unknown_effect(Body& body, SyntaxId name) {
  std::vector<std::string_view> effects;
  for (const Effect& effect : body.query.declarations.effects) {
    effects.emplace_back(effect.name);
  }
  const auto near = nearest_name(body.text(name), effects);
  body.report(errors::unknown_type, name, fmt::format("there is no effect `{}`", body.text(name)),
              "unknown effect",
              near ? fmt::format("did you mean `{}`?", *near)
                   : fmt::format("declare it at the top level: effect {} {{ read : Int -> Int }}",
                                 body.text(name)))
      .fix = near.value_or("");
}

} // namespace

Typed infer_handle(Body& body, SyntaxId node, Flow flow) {
  const SyntaxId name = body.child(node, 1);
  const Effect* effect = effect_named(body.query.declarations, body.text(name));
  if (effect == nullptr) {
    report_unknown_effect(body, name);
    return body.poison(node);
  }
  return HandleInference(body, node, *effect).infer(flow);
}

Typed infer_resume(Body& body, SyntaxId node, Flow flow) {
  if (flow.ends_clause == nullptr) {
    const bool in_clause = body.clause != nullptr;
    body.report(errors::misplaced_resume, node,
                in_clause ? "`resume` must be the last thing that its clause does"
                          : "`resume` stands outside any clause",
                in_clause ? "not last in the clause" : "nothing to resume",
                "a clause resumes its caller once, at its end: read(n) => { …; resume $value }");
    return body.poison(node);
  }
  const SyntaxId given = body.child(node, 0);
  const SyntaxId replacement = body.child(node, 1);
  const Typed value =
      body.kind(given) == Kind::omitted ? body.unit(node) : infer_value(body, given);
  if (body.kind(replacement) == Kind::omitted) {
    return value;
  }
  const Clause* clause = clause_with_parameter(body, replacement, "`resume … with`");
  if (clause == nullptr) {
    return value;
  }
  const Typed parameter = infer_value(body, replacement, clause->parameter);
  body.expect(parameter.type, clause->parameter, replacement,
              {.phrase = "the handler's parameter"});
  Emitter& code = body.code;
  std::vector<NodeId> statements;
  const BindingId answer = code.hold(node, value.node, statements);
  statements.push_back(
      code.add(Op::set_parameter, node, {code.read(node, clause->capability), parameter.node}));
  return {code.sequence(node, std::move(statements), code.read(node, answer)), value.type};
}

Typed infer_handler_parameter(Body& body, SyntaxId node) {
  const Clause* clause = clause_with_parameter(body, node, "`param`");
  if (clause == nullptr) {
    return body.poison(node);
  }
  return {body.code.add(Op::parameter, node, {body.code.read(node, clause->capability)}),
          clause->parameter};
}

bool ends_handle(Flow flow) {
  return flow.ends_clause != nullptr && flow.ends_clause->operation.control;
}

Typed end_handle(Body& body, Typed value, SyntaxId at, Flow flow) {
  const Clause& clause = *flow.ends_clause;
  body.expect(value.type, clause.handle_result, at,
              {.phrase = "the `handle`, which a `ctl` clause ends,",
               .hint = "give a value of the handled body's type, or go on with `resume`"});
  return {body.code.add(Op::abort, at, {body.code.read(at, clause.capability), value.node}),
          body.fresh()};
}

} // namespace leat::check
