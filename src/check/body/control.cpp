// `if`, `case`, `try`, `?`, `||` and `&&`.
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace leat::check {
namespace {

using syntax::Kind;

constexpr std::string_view arm_hint = "all arms give one type: convert one (`float`, \"$n\"), or "
                                      "tell them apart by tags, `ok 1 and `err 'why'";
constexpr Need arm_need{.phrase = "agreeing with the first arm", .hint = arm_hint};

/// What an arm may take: a tag's payload, or the error record.
struct ArmInput {
  BindingId binding;
  Type type;
};

/// Where an arm's value is written, for a message about it.
SyntaxId value_place(const Body& body, SyntaxId arm) {
  if (body.kind(arm) != Kind::block) {
    return arm;
  }
  const auto statements = body.children(body.child(arm, 1));
  return statements.empty() ? arm : statements.back();
}

Typed call_arm(Body& body, const Argument& arm, const std::optional<ArmInput>& input, Flow flow) {
  const Typed callee = infer_argument(body, arm, {});
  Call call{.at = arm.syntax, .head = arm.syntax};
  const Form form = body.store.form(callee.type);
  if (input && (form == Form::function || form == Form::variable)) {
    call.arguments.push_back(
        {arm.syntax, Typed{body.code.read(arm.syntax, input->binding), input->type}});
  }
  const Typed value = call_value(body, callee, std::move(call));
  if (ends_handle(flow)) {
    return end_handle(body, value, arm.syntax, flow);
  }
  return flow.usage == usage_dropped ? discard(body, value, arm.syntax) : value;
}

/// A block literal runs in place. Any other arm is called, or is its own value.
Computation infer_arm(Body& body, const Argument& arm, const std::optional<ArmInput>& input,
                      Flow flow) {
  const bool is_literal = !arm.value && body.kind(arm.syntax) == Kind::block;
  return body.measure(is_literal ? value_place(body, arm.syntax) : arm.syntax, [&] {
    if (!is_literal) {
      return call_arm(body, arm, input, flow);
    }
    std::vector<NodeId> statements;
    const auto parameters = body.children(body.child(arm.syntax, 0));
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      Typed given = body.poison(parameters[at]);
      if (at == 0 && input) {
        given = {body.code.read(parameters[at], input->binding), input->type};
      } else {
        body.report(errors::too_many_arguments, parameters[at],
                    fmt::format("this block is given {}", counted(input ? 1 : 0, "value")),
                    "nothing to bind",
                    input ? "take the value apart with a pattern: { |[a, b]| … }"
                          : "remove the parameter");
      }
      bind_pattern(body, parameters[at], given, parameters[at], statements);
    }
    const Typed value = infer_statement(body, body.child(arm.syntax, 1), flow);
    return Typed{body.code.sequence(arm.syntax, std::move(statements), value.node), value.type};
  });
}

NodeId infer_condition(Body& body, SyntaxId node) {
  const Typed value = infer_statement(body, node, {});
  std::string hint;
  if (body.store.form(value.type) == Form::unit) {
    hint = "a command's status is not a Bool; ask whether it works: if succeeds { … } { … }";
  } else if (body.store.form(value.type) == Form::string) {
    hint = "compare it, as in $[s == 'yes'], or ask `is-empty`";
  } else if (body.store.form(value.type) == Form::integer) {
    hint = "compare it inside $[…]: if $[n > 0] { … }";
  }
  body.expect(value.type, body.demand(Form::boolean, node), node,
              {.phrase = "a condition", .hint = hint});
  return value.node;
}

/// A side of `?`, `||` or `&&`. A block literal there runs, as a group does in other shells.
Computation infer_side(Body& body, SyntaxId side, Flow flow) {
  if (body.kind(side) == Kind::block && body.children(body.child(side, 0)).empty()) {
    return infer_arm(body, {side}, std::nullopt, flow);
  }
  return body.measure(side, [&] { return infer_statement(body, side, flow); });
}

/// The left of `&&` or `||`, which is there only to succeed or fail.
Computation infer_test(Body& body, SyntaxId node, std::string_view word) {
  const SyntaxId left = body.child(node, 0);
  Computation test = infer_side(body, left, {.last = false});
  const bool is_bool = body.store.form(test.value.type) == Form::boolean;
  const Type unit = body.demand(Form::unit, node);
  body.expect(test.value.type, unit, left,
              {.word = word,
               .hint = is_bool ? "here it asks whether a command failed; test a Bool with `if`, or "
                                 "join Bools inside $[a && b]"
                               : "`a ? b` gives a fallback for a value; `;` runs one thing after "
                                 "another"});
  test.value.type = unit;
  return test;
}

/// Whether the handler of a `try` is a block literal that looks at its error.
bool reads_error(const Body& body, const Argument& handler) {
  if (handler.value || body.kind(handler.syntax) != Kind::block ||
      body.children(body.child(handler.syntax, 0)).empty()) {
    return false;
  }
  const SyntaxId parameter = body.child(body.child(handler.syntax, 0), 0);
  for (SyntaxId node = parameter; node < handler.syntax; ++node.index) {
    const Meaning meaning = body.meaning(node);
    if (meaning.sense == Sense::binding &&
        Anchor(meaning.index) == body.query.extent.anchor(parameter)) {
      return true;
    }
  }
  return body.kind(parameter) == Kind::record_pattern;
}

/// The type of a first arm, and of a second that runs if it fails.
Type join_recovery(Body& body, std::vector<Computation> arms, std::string_view agreement,
                   bool hides_failure) {
  Computation& fallback = arms.back();
  fallback.value.type = fallback_type(body, fallback.value.type, fallback.at,
                                      hides_failure && body.store.is_weak(arms[0].value.type));
  return join_arms(body, std::move(arms), {.phrase = agreement, .hint = arm_hint});
}

class CaseInference {
public:
  CaseInference(Body& body, SyntaxId node, Flow flow)
      : body_(body), node_(node), subject_at_(body.child(node, 0)), flow_(flow) {}

  Typed infer() {
    subject_ = infer_value(body_, subject_at_);
    sort_arms();
    const bool by_tag = !keyed_.empty() && body_.kind(key_of(keyed_.front())) == Kind::tag;
    const std::vector<Type> payloads = by_tag ? match_tags() : match_scalars();

    std::vector<NodeId> statements;
    const BindingId whole = body_.code.hold(subject_at_, subject_.node, statements);
    const BindingId payload = body_.code.binding(node_);
    std::vector<NodeId> operands{body_.code.read(subject_at_, whole)};
    std::vector<Computation> arms;
    const auto add_arm = [&](SyntaxId arm, ArmInput input) {
      arms.push_back(infer_arm(body_, {body_.child(arm, 1)}, input, flow_));
      operands.push_back(arms.back().value.node);
    };
    for (std::size_t at = 0; at < keyed_.size(); ++at) {
      const SyntaxId key = key_of(keyed_[at]);
      if (by_tag) {
        operands.push_back(body_.code.text(key, body_.text(key)));
      } else if (otherwise_ || at + 1 < keyed_.size()) {
        operands.push_back(keys_[at]);
      }
      add_arm(keyed_[at],
              by_tag ? ArmInput{payload, payloads[at]} : ArmInput{whole, subject_.type});
    }
    if (otherwise_) {
      add_arm(otherwise_, {whole, subject_.type});
    }
    if (arms.empty()) {
      return body_.poison(node_);
    }
    const NodeId match = by_tag ? body_.code.add(Op::match_tag, node_, operands, payload.index)
                                : body_.code.add(Op::match_scalar, node_, operands);
    return {body_.code.sequence(node_, std::move(statements), match),
            join_arms(body_, std::move(arms), arm_need)};
  }

private:
  SyntaxId key_of(SyntaxId arm) const { return body_.child(arm, 0); }

  void report_arm(SyntaxId key, SyntaxId other, std::string message, std::string hint) {
    Problem& problem =
        body_.report(errors::bad_arms, key, std::move(message), "this arm", std::move(hint));
    body_.add_label(problem, other, "and this one");
  }

  void sort_arms() {
    std::map<std::pair<Kind, std::string_view>, SyntaxId> seen;
    for (const SyntaxId arm : body_.children(node_).subspan(1)) {
      if (body_.kind(arm) != Kind::arm) {
        continue;
      }
      const SyntaxId key = key_of(arm);
      const auto [first, is_new] = seen.try_emplace({body_.kind(key), body_.text(key)}, key);
      if (!is_new) {
        report_arm(key, first->second,
                   fmt::format("this `case` has two arms for {}", body_.quoted(key)),
                   "remove one of them");
      } else if (body_.kind(key) == Kind::wildcard_pattern) {
        otherwise_ = arm;
      } else if (!keyed_.empty() && body_.kind(key_of(keyed_.front())) != body_.kind(key)) {
        report_arm(key, key_of(keyed_.front()), "the arms of a `case` match one kind of value",
                   "use only tags, only texts or only numbers; quotes make a number text: '2'");
      } else {
        keyed_.push_back(arm);
      }
    }
  }

  std::vector<Type> match_tags() {
    std::vector<types::RowField> tags;
    std::vector<Type> payloads;
    for (const SyntaxId arm : keyed_) {
      const SyntaxId key = key_of(arm);
      payloads.push_back(body_.fresh());
      tags.push_back(
          {body_.text(key), body_.demand(Form::present, key), payloads.back(), body_.origin(key)});
    }
    const Type tail = otherwise_ ? body_.fresh() : body_.store.make(Form::closed_tail);
    const bool is_text = body_.store.form(subject_.type) == Form::string;
    body_.expect(
        subject_.type, body_.demand(Form::variant, node_, {body_.store.extend(tags, tail)}),
        subject_at_,
        {.phrase = "this `case`", .hint = is_text ? "match text without the backquote" : ""});
    return payloads;
  }

  std::vector<Type> match_scalars() {
    for (const SyntaxId arm : keyed_) {
      const Typed key = infer_value(body_, key_of(arm));
      if (keys_.empty()) {
        const bool is_tagged = body_.store.form(subject_.type) == Form::variant;
        body_.expect(subject_.type, key.type, subject_at_,
                     {.phrase = "this `case`",
                      .hint = is_tagged ? "a tag's arm starts with a backquote: `ok: { … }" : "",
                      .use = key_of(arm)});
      }
      keys_.push_back(key.node);
    }
    const bool covers_bool = keyed_.size() == 2 && body_.kind(key_of(keyed_[0])) == Kind::boolean;
    if (!otherwise_ && !covers_bool) {
      body_.report(errors::bad_arms, subject_at_,
                   fmt::format("this `case` has no arm for the other values of {}",
                               body_.quoted(subject_at_)),
                   "may match no arm", "add a last arm: _: { … }");
    }
    return {};
  }

  Body& body_;
  SyntaxId node_;
  SyntaxId subject_at_;
  Flow flow_;
  Typed subject_;
  std::vector<SyntaxId> keyed_;
  std::vector<NodeId> keys_;
  SyntaxId otherwise_;
};

} // namespace

Typed infer_conditional(Body& body, SyntaxId node, Flow flow) {
  const auto parts = body.children(node);
  const bool has_else = parts.size() % 2 == 1;
  if (!has_else && !ends_handle(flow)) {
    flow.usage = usage_dropped;
  }
  const std::size_t first_problem = body.problems.size();
  std::vector<NodeId> conditions;
  std::vector<Computation> arms;
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    conditions.push_back(infer_condition(body, parts[at]));
    arms.push_back(infer_arm(body, {parts[at + 1]}, std::nullopt, flow));
  }
  arms.push_back(has_else ? infer_arm(body, {parts.back()}, std::nullopt, flow)
                          : Computation{infer_nothing(body, node, flow), body.quiet(), node});
  if (!has_else && body.problems.size() > first_problem &&
      body.problems.back().code == &errors::dropped_value) {
    body.problems.back().hint =
        "an `if` without `else` gives no value; " + body.problems.back().hint;
  }
  NodeId code = arms.back().value.node;
  for (std::size_t at = conditions.size(); at-- > 0;) {
    code = body.code.add(Op::branch, node, {conditions[at], arms[at].value.node, code});
  }
  return {code, join_arms(body, std::move(arms), arm_need)};
}

Typed infer_case(Body& body, SyntaxId node, Flow flow) {
  return CaseInference(body, node, flow).infer();
}

Typed infer_fallback(Body& body, SyntaxId node, Flow flow) {
  const bool is_test = body.text(node) == "||" && !ends_handle(flow);
  std::vector<Computation> arms{is_test ? infer_test(body, node, "||")
                                        : infer_side(body, body.child(node, 0), flow)};
  const SyntaxId right = body.child(node, 1);
  const std::size_t problems_before = body.problems.size();
  arms.push_back(infer_side(body, right, flow));
  const NodeId code = body.code.add(Op::recover, node, {arms[0].value.node, arms[1].value.node});
  const Type type = join_recovery(body, std::move(arms), "agreeing with the left side", true);
  if (body.kind(right) == Kind::boolean && body.problems.size() > problems_before) {
    body.problems.back().hint = "this is a Bool, not a command: `attempt { … }` ignores a failure, "
                                "and `succeeds { … }` asks about one";
  }
  return {code, type};
}

Typed infer_conjunction(Body& body, SyntaxId node, Flow flow) {
  const Computation first = infer_test(body, node, "&&");
  const Computation second = infer_side(body, body.child(node, 1), flow);
  body.note(body.both(first.modes, second.modes));
  return {body.code.sequence(node, {first.value.node}, second.value.node), second.value.type};
}

Typed infer_try(Body& body, const Call& call) {
  const Argument& attempt = call.arguments[0];
  if (!attempt.value && body.kind(attempt.syntax) != Kind::block &&
      body.kind(attempt.syntax) != Kind::variable && body.kind(attempt.syntax) != Kind::index) {
    body.report(errors::type_mismatch, attempt.syntax, "`try` needs a block to run",
                "is not a block", "write try { … } { |e| … }");
  }
  const ArmInput error{body.code.binding(call.at), error_type(body.store)};
  std::vector<Computation> arms{infer_arm(body, attempt, std::nullopt, call.flow)};
  arms.push_back(infer_arm(body, call.arguments[1], error, call.flow));
  const NodeId code = body.code.add(Op::recover, call.at, {arms[0].value.node, arms[1].value.node},
                                    error.binding.index);
  return {code, join_recovery(body, std::move(arms), "agreeing with the body of `try`",
                              !reads_error(body, call.arguments[1]))};
}

} // namespace leat::check
