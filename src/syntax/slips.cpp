// Slips in leat's own syntax that deserve more than "expected".
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::syntax {
namespace {

constexpr std::string_view condition_forms =
    "a condition is one Bool: `$[a > b && c]`, `is-file $path`, `($xs | is-empty)` or "
    "`succeeds { command }`";

constexpr std::string_view block_form = "write `{ echo hi }`; without the space, braces are text";

bool is_comparison(std::string_view word) {
  constexpr std::array signs{"==",  "!=",  "=",   "-eq", "-ne", "-lt",
                             "-le", "-gt", "-ge", "and", "or"};
  return std::ranges::find(signs, word) != signs.end();
}

} // namespace

/// Looks at the first word of a stage, which has just been read.
void Parser::refuse_foreign_head(Mark start, bool alone) {
  const Span span = top().span;
  const std::string_view written = slice(span);
  const bool bare = top().kind == Kind::word || (top().kind == Kind::text && top().marked);
  const bool is_key = written.size() > 1 && written.ends_with(':') && (!alone || written[0] == '{');
  if (!bare || (starts_name(written.front()) && !written.contains('=') && !is_key)) {
    return;
  }
  if (written == "{}" || written.starts_with("{\"") || is_key) {
    fail(errors::missing_block, span, "braces do not make data",
         "write `[name: 1]` for a record, `[:]` for an empty map, and `{ }` for an empty block");
  }
  switch (written.front()) {
  case '{':
    fail_with_fix(errors::missing_block, {start.begin, start.begin + 1},
                  "a block needs a space after its `{`", "{ ", block_form);
  case '}':
  case ']':
  case ')':
    fail(errors::unexpected, {start.begin, start.begin + 1},
         fmt::format("this `{}` closes nothing", written.front()),
         "remove it, or look above for a missing opening bracket");
  case '-':
    fail(errors::unexpected, span, fmt::format("`{}` stands where a command should", quote(span)),
         "quote it if it is a text, or end the line above with `\\` if it goes on a command");
  default:
    break;
  }
  if (alone && is_digit(written.front()) &&
      written.find_first_not_of("0123456789.") == std::string_view::npos) {
    fail_with_fix(errors::unexpected, span,
                  fmt::format("`{}` is text, since no number prints that way, and bare text here "
                              "names a program",
                              quote(span)),
                  fmt::format("'{}'", written),
                  "quote it for the text, as in '1.50'; a number has its shortest form, 1.5");
  }
  if (written == "!") {
    fail(errors::foreign_control, span, "`!` does not negate a command",
         "write `not $ok`, or `not !{succeeds { command }}`");
  }
  if (const std::string_view name = leading_name(written);
      !name.empty() && written.substr(name.size()).starts_with("+=")) {
    fail(errors::foreign_assignment, span, "values never change, so there is no `+=`",
         fmt::format("bind the name again: `let {0} = $[{0} + 1]`, or use `fold`", name));
  }
  refuse_dollar_call(span, alone);
}

/// `$f(x)` and `$m.f x` would be words of text.
void Parser::refuse_dollar_call(Span span, bool alone) const {
  const std::string_view written = slice(span);
  const std::string_view path =
      written.front() == '$' ? leading_dotted_name(written.substr(1)) : "";
  const std::string_view after = written.substr(1 + path.size());
  if (!path.empty() &&
      (after.starts_with('(') || (path.contains('.') && after.empty() && !alone))) {
    fail_with_fix(errors::misspelt_call,
                  {span.begin, span.begin + 1 + static_cast<std::uint32_t>(path.size())},
                  after.empty() ? fmt::format("`{0} x` and `{0}(x)` take no `$`: with it, this is "
                                              "a text and not a member",
                                              path)
                                : fmt::format("`{}(x)` takes no `$`", path),
                  path);
  }
}

/// `{echo hi}` is two words of text. After these heads it can only be meant as a block.
void Parser::refuse_tight_block(std::string_view head) const {
  constexpr std::array takers{"if",     "case",  "for",     "each",     "map",      "filter",
                              "try",    "guard", "attempt", "succeeds", "complete", "spawn",
                              "within", "retry", "audit",   "grant",    "via",      "deadline"};
  if (peek() != '{' || opens_block(position_) || std::ranges::find(takers, head) == takers.end()) {
    return;
  }
  // A condition's own arguments may be `{}` or `{a,b}`, but then a real block follows.
  const std::string_view word = slice(next_word());
  if (word.contains(',') || (word.contains('}') && is_blank(peek(word.size())) &&
                             opens_block(position_ + word.size() + 1) && head == "if")) {
    return;
  }
  fail_with_fix(errors::missing_block, ahead(1), "a block needs a space after its `{`", "{ ",
                block_form);
}

/// `$n > 1` would write a file named 1, and `if $a == $b` would apply `$a`.
void Parser::refuse_bare_comparison(Mark start) {
  if (count_since(start) < 2) {
    return;
  }
  const Kind left = tree_[stack_[start.height]].kind;
  const NodeId second = stack_[start.height + 1];
  const Node& sign = tree_[second];
  const bool is_value = left == Kind::variable || left == Kind::index || left == Kind::integer ||
                        left == Kind::interpolation || left == Kind::force;
  bool compares = sign.kind == Kind::text && sign.marked && is_comparison(sign.text);
  if (sign.kind == Kind::redirect && (sign.text == ">" || sign.text == "<")) {
    const Node& right = tree_[tree_.child(second, 0)];
    compares = right.kind == Kind::integer || right.kind == Kind::floating;
  }
  if (is_value && compares) {
    const Span span{start.begin, top().span.end};
    fail(errors::unexpected, span, "a comparison goes in `$[…]`",
         sign.kind == Kind::redirect || sign.text == "==" || sign.text == "!="
             ? fmt::format("write `$[{}]`", quote(span))
             : std::string(condition_forms));
  }
}

void Parser::refuse_call_form() const {
  const std::string_view name = leading_dotted_name(rest());
  fail(errors::misspelt_call, ahead(name.size() + 1),
       fmt::format("`{}(…)` is a call only in an expression or as a statement",
                   quote(ahead(name.size()))),
       fmt::format("write `$[{}(…)]` for its value, or quote it if it is a text",
                   quote(ahead(name.size()))));
}

void Parser::refuse_missing_body(Mark condition) const {
  const Span span{condition.begin, token_end_};
  const std::size_t next = text_.find_first_not_of(" \t\r\n;", position_);
  if (is_keyword("then", next)) {
    const auto then = static_cast<std::uint32_t>(next);
    fail(errors::foreign_control, {then, then + 4}, "leat's `if` has no `then` or `fi`",
         "write `if $ok { … } else { … }`; to test a command, `if succeeds { command } { … }`");
  }
  if (peek() == '\n' || peek() == '\0' || peek() == ';' || peek() == '}') {
    fail(errors::missing_block, span, "this condition has no block after it",
         "write `if $ok { … }`, with the `{` on the same line and a space on each side of it");
  }
  fail(errors::missing_block, next_word(),
       fmt::format("a condition cannot hold a bare `{}`", quote(next_word())), condition_forms);
}

void Parser::refuse_trailing_text() const {
  if (peek() == '&') {
    fail(errors::background, ahead(1), "a trailing `&` starts a job only at the prompt",
         "write `let job = spawn { command }` and later `await $job`, or `detach` for a process "
         "that outlives the script");
  }
  const Node& last = tree_[stack_.back()];
  if (last.kind == Kind::application && last.child_count == 1 && peek() == '{') {
    fail(errors::foreign_control, last.span, "a function is a block with a name",
         fmt::format("write `let {} = {{ |argument| … }}`",
                     quote(tree_[tree_.child(stack_.back(), 0)].span)));
  }
  fail_expecting("the end of the statement", "put the next statement on a new line, or after `;`");
}

void Parser::refuse_operator(std::string_view closer) const {
  const std::string_view name = name_here();
  if (name == "and" || name == "or") {
    fail_with_fix(errors::unexpected, ahead(name.size()), fmt::format("leat has no `{}`", name),
                  name == "and" ? "&&" : "||");
  }
  if (peek() == '=') {
    fail_with_fix(errors::unexpected, ahead(1), "`=` does not compare", "==");
  }
  if (peek() == '?') {
    fail(errors::unexpected, ahead(1), "an expression has no `?` between two values",
         "choose with !{if $ok { a } else { b }}; `??` gives a path's default");
  }
  fail_expecting(fmt::format("an operator or `{}`", closer),
                 "in an expression, call a function as `f(a, b)`, and a command as `!{command}`");
}

} // namespace leat::syntax
