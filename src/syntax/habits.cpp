// Other shells' spellings, each refused with leat's own.
#include "base/text.hpp"
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace leat::syntax {
namespace {

struct ForeignRedirect {
  std::string_view spelling;
  std::string_view hint;
};

constexpr std::array<ForeignRedirect, 12> foreign_redirects{{
    {"<<<", "feed a text with `<< $text`; it is fed as it is, so add any \\n yourself"},
    {"<(", "write `!{as-file { command }}` for a path that holds a command's output"},
    {">(", "capture the output with `let`, or write it to a file, and then feed each command"},
    {"&>>", "write `>> path 2>&1`"},
    {"&>", "write `> path 2>&1`"},
    {"|&", "write `2>&1 |`"},
    {"1>&2", "write `>&2`"},
    {"1>", "write `>` alone; if the 1 is an argument, put a space after it"},
    {"0<", "write `<` alone; if the 0 is an argument, put a space after it"},
    {">|", "write `> path`, which replaces the file, or `>~ path`, which truncates it now"},
    {"<>", "read with `< path` and write with `> path`; both may name one file"},
    {"<&", "read from a path, such as `< /dev/fd/3`"},
}};

/// The text up to `closer`, if that is near and on this line.
std::string_view enclosed_text(std::string_view line, std::size_t begin, char closer) {
  const std::size_t end = line.substr(0, 200).find(closer, begin);
  return end == std::string_view::npos ? "" : line.substr(begin, end - begin);
}

std::string_view without_leading_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r"), text.size()));
}

} // namespace

void Parser::refuse_foreign_splice() const {
  const ErrorCode& code = errors::foreign_splice;
  const std::string_view line = rest_of_line();
  if (looking_at("${")) {
    const std::string_view inside = enclosed_text(line, 2, '}');
    const Span span = ahead(inside.empty() ? 2 : inside.size() + 3);
    const std::string message = fmt::format("leat does not write `{}`", quote(span));
    if (is_name(inside) && has_lower_case(inside)) {
      fail_with_fix(code, span, message, fmt::format("$({})", inside));
    }
    fail(code, span, message,
         "write `$(name)` for a variable, `$ENV[NAME]` for the environment, and "
         "`$[$ENV[NAME] ?? 'default']` for a default");
  }
  if (looking_at("$((")) {
    const std::string_view inside = enclosed_text(line, 3, ')');
    const bool whole = !inside.empty() && line.substr(3 + inside.size()).starts_with("))");
    fail(code, ahead(whole ? inside.size() + 5 : 3), "arithmetic goes in `$[…]`",
         fmt::format("write `$[{}]`", whole ? excerpt(inside) : "n + 1"));
  }
  if (looking_at("$(")) {
    constexpr std::string_view message = "`$(…)` holds only a name; `!{…}` captures a command";
    const std::string_view inside = enclosed_text(line, 2, ')');
    if (!inside.empty() && !inside.contains('(')) {
      fail_with_fix(code, ahead(inside.size() + 3), message, fmt::format("!{{{}}}", inside));
    }
    fail(code, ahead(2), message, "write `!{a command}`");
  }
  std::string hint;
  if (peek(1) == '?') {
    hint = "a failure stops the script; for its status write `try { … } { |e| $e[status] }`, or "
           "ask `succeeds { … }`";
  } else if (peek(1) == '@') {
    hint = "write `...$ARGS` to pass every argument on";
  } else {
    hint = peek(1) == '0' ? "write `$SCRIPT`" : fmt::format("write `$ARGS[{}]`", peek(1) - '1');
    hint += "; for a plain dollar sign write `\\$`, or use single quotes";
  }
  fail(code, ahead(2), fmt::format("leat has no `{}`", quote(ahead(2))), hint);
}

void Parser::refuse_backquote(std::uint32_t offset) const {
  constexpr std::string_view message = "backquotes do not run a command; one starts a tag";
  const Span line = file_->line_span(file_->line_at(offset));
  const std::size_t before = slice({line.begin, offset}).rfind('`');
  const bool closes = before != std::string_view::npos && !is_space(at(offset - 1)) &&
                      std::ranges::count(slice({line.begin, offset}), '`') % 2 == 1;
  const auto opener = static_cast<std::uint32_t>(closes ? line.begin + before : offset);
  const std::string_view inside = enclosed_text(slice({opener, line.end}), 1, '`');
  if (!inside.empty()) {
    fail_with_fix(errors::foreign_splice,
                  {opener, opener + 2 + static_cast<std::uint32_t>(inside.size())}, message,
                  fmt::format("!{{{}}}", inside));
  }
  fail(errors::foreign_splice, {offset, offset + 1}, message,
       "write `!{a command}` to capture output, or quote a backquote that is text");
}

void Parser::refuse_foreign_redirect() {
  for (const auto& [spelling, hint] : foreign_redirects) {
    if (looking_at(spelling)) {
      fail(errors::foreign_redirect, ahead(spelling.size()),
           fmt::format("leat has no `{}`", spelling), hint);
    }
  }
  if (looking_at("<<")) {
    refuse_here_document();
  }
  const bool joins = looking_at(">&") || looking_at("2>&");
  if ((is_digit(peek()) && peek() != '2') ||
      (joins && !stands_alone(">&2", position_) && !stands_alone("2>&1", position_))) {
    const std::size_t length = (is_digit(peek()) ? 2 : 1) + (joins ? 1 : 0);
    fail(errors::foreign_redirect, ahead(length), "leat redirects only the three standard streams",
         "the forms are `< path`, `<< text`, `> path`, `>> path`, `>~ path`, `2> path`, "
         "`2>> path`, `2>&1` and `>&2`");
  }
}

void Parser::refuse_here_document() {
  const bool spaced = is_blank(peek(2));
  std::size_t begin = text_.find_first_not_of(" \t\r", position_ + (peek(2) == '-' ? 3 : 2));
  const bool quoted = at(begin) == '\'' || at(begin) == '"';
  begin += quoted || at(begin) == '\\' ? 1 : 0;
  const std::string_view word = leading_name(from(begin));
  const std::size_t end = begin + word.size();
  if (word.empty() || (quoted ? at(end) != at(begin - 1) : !ends_word(end))) {
    return;
  }
  // After a space the word is a text to feed, unless it looks like a marker and ends a later line.
  if (spaced && has_lower_case(word)) {
    return;
  }
  reads_far_ = true;
  const std::uint32_t most_lines = spaced ? 200 : file_->line_count();
  const std::uint32_t first_line = file_->line_at(position_) + 1;
  std::uint32_t damage_end = 0;
  for (auto line = first_line;
       line <= file_->line_count() && line < first_line + most_lines && damage_end == 0; ++line) {
    if (without_leading_blanks(slice(file_->line_span(line))) == word) {
      damage_end = file_->line_span(line).end;
    }
  }
  if (spaced && damage_end == 0 && (quoted || word != "EOF")) {
    return;
  }
  const Span span{position_, static_cast<std::uint32_t>(end + (quoted ? 1 : 0))};
  SyntaxError error =
      make_error(errors::foreign_redirect, {file_, span}, "leat has no here-documents",
                 "feed a quoted text, which may span lines: `cat << \"one\\ntwo\\n\"`");
  error.damage_end = damage_end;
  throw std::move(error);
}

/// Looks at a stage's first word, which is a name.
void Parser::refuse_foreign_command() {
  static constexpr std::array<std::string_view, 10> suspects{
      "for", "while", "until", "function", "else", "elsif", "with", "let", "type", "effect"};
  const std::string_view name = name_here();
  if (std::ranges::none_of(suspects, [&](std::string_view word) {
        return word.size() == name.size() && looking_at(word);
      })) {
    return;
  }
  const std::string_view after = without_leading_blanks(from(position_ + name.size()));
  const std::string_view second = leading_name(after);
  const std::string_view third = without_leading_blanks(after.substr(second.size()));
  const Span span = ahead(name.size());
  if (name == "for" &&
      ((!second.empty() && leading_name(third) == "in") || after.starts_with("(("))) {
    fail(errors::foreign_control, span, "leat's `for` takes a list and then a block",
         fmt::format("write `for $list {{ |{}| … }}`; `!{{glob '*.txt'}}` and `!{{range 0 10}}` "
                     "give lists",
                     second.empty() ? "i" : second));
  }
  const bool is_loop = name == "while" || name == "until";
  reads_far_ = reads_far_ || is_loop;
  if (is_loop && !after.starts_with('{') && !text_.contains(fmt::format("let {} ", name))) {
    fail(errors::foreign_control, span, fmt::format("leat has no `{}`", name),
         "write `loop { |n| if $[n < 10] { `next $[n + 1] } else { `done $n } } 0`, or for "
         "input `each-line { |line| … }`");
  }
  if (name == "function" && !second.empty() && (third.starts_with('{') || third.starts_with('('))) {
    fail(errors::foreign_control, span, "leat has no `function`: a function is a block with a name",
         fmt::format("write `let {} = {{ |argument| … }}`", second));
  }
  if (name == "else" || name == "elsif") {
    fail(errors::misplaced, span, fmt::format("this `{}` follows no `if`", name),
         fmt::format("write `if $ok {{ … }} {} …`, with no `;` between", name));
  }
  if (name == "with") {
    fail(errors::reserved, span, "`with` is reserved, and follows no `handle` or `resume` here",
         "write `handle { … } with Net as net { … }`, or `^with` for a program of that name");
  }
  if (name == "let") {
    fail(errors::misplaced, span, "a `let` is a statement of its own, and has no value",
         "put it on its own line, or in a block: `{ let x = 1; … }`");
  }
  if (at_declaration("type", '=') || at_declaration("effect", '{')) {
    fail(errors::misplaced, span, fmt::format("`{}` declares only at the top level", name),
         "move the declaration out of the block, to a line of its own");
  }
}

/// Runs when a list lacks a comma, which is how `[ -f x ]` reads.
void Parser::refuse_foreign_test() const {
  const std::uint32_t opener = context_.opener;
  const std::string_view first = without_leading_blanks(from(opener + 1));
  const auto is_test_word = [](std::string_view text) {
    return !text.empty() && std::string_view("-=!<>").contains(text.front());
  };
  if (at(opener + 1) != ' ' || file_->line_at(opener) != file_->line_at(position_) ||
      (!is_test_word(first) && !is_test_word(rest()))) {
    return;
  }
  const bool doubled = opener > 0 && at(opener - 1) == '[';
  fail(errors::foreign_control, {doubled ? opener - 1 : opener, opener + 1},
       "brackets make a list; they do not test",
       "a condition is a Bool: `is-file $path`, `is-empty $text`, `$[a == b]` or "
       "`succeeds { command }`");
}

/// A stage that is only assignments and redirects, or is missing altogether.
void Parser::refuse_lone_decoration(std::size_t first_decoration) const {
  if (decorations_.size() == first_decoration) {
    fail_expecting("a command or a value", "if it is meant as text, quote it");
  }
  const NodeId first = decorations_[first_decoration];
  const Node& node = tree_[first];
  if (node.kind == Kind::redirect) {
    fail(errors::foreign_redirect, node.span, "this redirect has no command",
         "to empty a file write `to-string '' > path`, and to read one `from-string < path`");
  }
  const Node& assigned = tree_[tree_.child(first, 0)];
  const bool bare = assigned.marked || assigned.kind == Kind::word;
  const std::string_view mark = bare ? "\"" : "";
  fail(errors::foreign_assignment, node.span,
       fmt::format("`{}` alone sets nothing", quote(node.span)),
       fmt::format("write `let {0} = {1}{2}{1}` to bind a name, or `export {0}={2}` for programs",
                   node.text, mark, quote(assigned.span)));
}

} // namespace leat::syntax
