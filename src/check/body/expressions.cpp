// The operators of `$[…]`.
#include "check/body/infer.hpp"
#include "check/integrity.hpp"

#include <array>
#include <utility>

namespace leat::check {
namespace {

using syntax::Kind;

constexpr std::array<std::pair<std::string_view, Op>, 12> binary_operators{{
    {"+", Op::add},
    {"-", Op::subtract},
    {"*", Op::multiply},
    {"/", Op::divide},
    {"//", Op::floor_divide},
    {"%", Op::modulo},
    {"==", Op::equal},
    {"!=", Op::not_equal},
    {"<", Op::less},
    {"<=", Op::less_equal},
    {">", Op::greater},
    {">=", Op::greater_equal},
}};

Op operator_spelled(std::string_view text) {
  for (const auto& [spelling, op] : binary_operators) {
    if (spelling == text) {
      return op;
    }
  }
  throw IntegrityFailure("the parser made an operator that the checker does not know");
}

/// One operator and its two operands.
class BinaryInference {
public:
  BinaryInference(Body& body, SyntaxId node)
      : body_(body), node_(node), left_at_(body.child(node, 0)), right_at_(body.child(node, 1)),
        need_{.word = body.text(node), .use = node} {}

  Typed infer() {
    if (need_.word == "&&" || need_.word == "||") {
      return infer_logical();
    }
    const Op op = operator_spelled(need_.word);
    switch (op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
      return infer_arithmetic(op);
    case Op::divide:
      return infer_division();
    case Op::floor_divide:
    case Op::modulo:
      return infer_whole_division(op);
    case Op::equal:
    case Op::not_equal:
      return infer_comparison(op, types::data_kind);
    default:
      return infer_ordering(op);
    }
  }

private:
  void infer_operands() {
    left_ = infer_operand(body_, left_at_);
    right_ = infer_operand(body_, right_at_, left_.type);
  }

  Typed infer_any_number(SyntaxId operand) {
    const auto defaulted = infer_defaulted_number(body_, operand, types::number_kind);
    return defaulted ? *defaulted : infer_value(body_, operand);
  }

  /// For operators that take any two numbers, where a numeral need not follow its neighbour.
  void infer_separate_numbers() {
    left_ = infer_any_number(left_at_);
    right_ = infer_any_number(right_at_);
    body_.expect(left_.type, types::number_kind, left_at_, need_);
    body_.expect(right_.type, types::number_kind, right_at_, need_);
  }

  void expect_both(Form form) {
    body_.expect(left_.type, body_.demand(form, node_), left_at_, need_);
    body_.expect(right_.type, body_.demand(form, node_), right_at_, need_);
  }

  bool expect_alike(types::Kind kind) {
    const bool left_fits = body_.expect(left_.type, kind, left_at_, need_);
    const bool right_fits = left_fits && body_.expect(right_.type, kind, right_at_, need_);
    need_.hint = "";
    const std::size_t problems_before = body_.problems.size();
    if (right_fits) {
      body_.join(right_.type, left_.type, right_at_, need_);
    }
    return right_fits && body_.problems.size() == problems_before;
  }

  NodeId emit(Op op, Type operands, Refinement refinement = Refinement::ground) {
    const NodeId node = body_.code.add(op, node_, {left_.node, right_.node});
    if (operands) {
      body_.open_nodes.push_back({node, operands, refinement});
    }
    return node;
  }

  Typed infer_logical() {
    infer_operands();
    expect_both(Form::boolean);
    const bool is_or = need_.word == "||";
    const NodeId decided = body_.code.constant(node_, is_or);
    return {
        body_.code.add(Op::branch, node_,
                       {left_.node, is_or ? decided : right_.node, is_or ? right_.node : decided}),
        body_.type(Form::boolean, node_)};
  }

  Typed infer_arithmetic(Op op) {
    infer_operands();
    const auto either_is = [&](Form form) {
      return body_.store.form(left_.type) == form || body_.store.form(right_.type) == form;
    };
    if (op == Op::add && either_is(Form::string)) {
      need_.hint = "`int` and `float` read a number from text, and a splice joins texts: \"$a$b\"";
    } else if (op == Op::add && either_is(Form::list)) {
      need_.hint = "spreads join lists: [...$a, ...$b]";
    }
    const bool fits = expect_alike(types::number_kind);
    return {emit(op, left_.type), fits ? left_.type : body_.fresh()};
  }

  Typed infer_division() {
    infer_separate_numbers();
    const bool alike = body_.store.same(left_.type, right_.type);
    return {emit(Op::divide, alike ? left_.type : Type{}), body_.type(Form::floating, node_)};
  }

  Typed infer_whole_division(Op op) {
    infer_operands();
    expect_both(Form::integer);
    const Type integer = body_.type(Form::integer, node_);
    return {emit(op, integer), integer};
  }

  Typed infer_comparison(Op op, types::Kind kind) {
    infer_operands();
    expect_alike(kind);
    return {emit(op, left_.type), body_.type(Form::boolean, node_)};
  }

  Typed infer_ordering(Op op) {
    const bool left_is_numeral = is_numeral(body_, left_at_);
    const bool right_is_numeral = is_numeral(body_, right_at_);
    if (!left_is_numeral && !right_is_numeral) {
      return infer_comparison(op, types::comparable_kind);
    }
    infer_separate_numbers();
    const Typed& other = right_is_numeral ? left_ : right_;
    const bool is_constant = body_.code[other.node].op == Op::constant;
    return {emit(op, is_constant ? Type{} : other.type, Refinement::ordering),
            body_.type(Form::boolean, node_)};
  }

  Body& body_;
  SyntaxId node_;
  SyntaxId left_at_;
  SyntaxId right_at_;
  Need need_;
  Typed left_;
  Typed right_;
};

} // namespace

bool is_numeral(const Body& body, SyntaxId node) {
  return body.kind(node) == Kind::integer || body.kind(node) == Kind::floating;
}

Typed infer_operand(Body& body, SyntaxId node, Type expected) {
  Typed value = infer_value(body, node, expected);
  const Form guide = expected ? body.store.form(expected) : Form::variable;
  if (body.kind(node) == Kind::integer && (guide == Form::variable || guide == Form::floating)) {
    value.type = body.store.add(
        {.kind = types::number_kind, .level = statement_level, .origin = body.origin(node)});
    body.open_nodes.push_back({value.node, value.type, Refinement::numeral});
  }
  return value;
}

Typed infer_binary(Body& body, SyntaxId node) {
  return BinaryInference(body, node).infer();
}

Typed infer_unary(Body& body, SyntaxId node) {
  const SyntaxId operand_at = body.child(node, 0);
  const Typed operand = infer_operand(body, operand_at);
  const Need need{.word = body.text(node), .use = node};
  if (body.text(node) == "not") {
    const Type boolean = body.demand(Form::boolean, node);
    body.expect(operand.type, boolean, operand_at, need);
    return {body.code.add(Op::logical_not, node, {operand.node}), boolean};
  }
  body.expect(operand.type, types::number_kind, operand_at, need);
  const NodeId negation = body.code.add(Op::negate, node, {operand.node});
  body.open_nodes.push_back({negation, operand.type});
  return {negation, operand.type};
}

} // namespace leat::check
