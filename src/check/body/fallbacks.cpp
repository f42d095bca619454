// What runs if something else fails, or only if it does not: `try`, `?`, `||` and `&&`.
#include "check/body/arms.hpp"
#include "check/builtin_type.hpp"
#include "check/error_codes.hpp"
#include "types/widen.hpp"

namespace leat::check {
namespace {

using syntax::Kind;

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

/// As `die` and `exit` do: only such a call gives a type that nothing has decided.
bool never_returns(Body& body, const Computation& arm) {
  return body.kind(arm.at) == Kind::call && body.store.is_variable(arm.value.type) &&
         !body.store.is_weak(arm.value.type);
}

/// If a later use closed a decoded record, a further field would be one more failure to fall back
/// from, and nobody would hear of it.
void keep_decoded_open(Body& body, Type type, SyntaxId at) {
  type = innermost_element(body, type);
  if (body.store[type].level == types::weak_level) {
    body.fits(type, body.fresh({.stays_open = true}), at);
  }
}

/// The type of a first arm, and of a second that runs if it fails.
Type join_recovery(Body& body, std::vector<Computation> arms, std::string_view agreement,
                   bool hides_failure) {
  Computation& fallback = arms.back();
  if (hides_failure && !never_returns(body, fallback)) {
    keep_decoded_open(body, arms.front().value.type, arms.front().at);
  }
  fallback.value.type = fallback_type(body, fallback.value.type, fallback.at);
  return join_arms(body, std::move(arms), {.phrase = agreement, .hint = arm_hint});
}

} // namespace

Type fallback_type(Body& body, Type type, SyntaxId at) {
  const Form form = body.store.form(type);
  if (form == Form::variable) {
    // It may be a parameter, and then each argument is the fallback.
    body.fits(type, body.fresh({.never_required = true}), at);
    return type;
  }
  if (body.kind(at) == Kind::map && body.children(at).empty() && body.store.map_element(type)) {
    return body.record_of({}, body.fresh({.never_closed = true}), at);
  }
  // No decoder makes a variant.
  return form == Form::variant ? type : types::widen(body.store, type, body.level);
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
