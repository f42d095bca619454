// `if` and `case`.
#include "check/body/arms.hpp"
#include "check/error_codes.hpp"

#include <fmt/core.h>

#include <map>

namespace leat::check {
namespace {

using syntax::Kind;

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

} // namespace leat::check
