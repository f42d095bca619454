#include "check/body/advice.hpp"

#include "base/text.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::check {
namespace {

using syntax::Kind;

struct Advice {
  std::string_view word;
  std::string_view text;
};

/// Programs, and other languages' words, with what does their job on values.
constexpr std::array counterparts{
    Advice{"sort", "`sort-list`"},
    Advice{"uniq", "`nub`"},
    Advice{"unique", "`nub`"},
    Advice{"head", "`take N`"},
    Advice{"tail", "`drop N`"},
    Advice{"last", "$xs[-1]"},
    Advice{"tac", "`reverse`"},
    Advice{"grep", "`filter`"},
    Advice{"where", "`filter`"},
    Advice{"select", "`filter`"},
    Advice{"join", "`intercalate`"},
    Advice{"split", "`split-on`"},
    Advice{"reduce", "`fold`"},
    Advice{"flatten", "`concat`"},
    Advice{"len", "`length`"},
    Advice{"count", "`length`"},
    Advice{"get", "an index: !{…}[key]"},
    Advice{"jq", "an index: !{…}[key]"},
    Advice{"wait", "`await`"},
};

constexpr std::array usual_forms{
    Advice{"alias", "write alias NAME { |args| ls -l ...$args }"},
    Advice{"fail", "write fail [status: 3, message: '…'], or just die '…'"},
    Advice{"first", "`first` takes a test, { |x| … }; the first element is $xs[0], or `take 1`"},
    Advice{"not", "`not` takes one value: not !{is-file $path}, or $[not ok && n > 0]"},
    Advice{"parse-args", "write parse-args [port: 80, tag: ''] $ARGS; each default is one scalar, "
                         "and `split-on` makes a list from a flag's text"},
    Advice{"try", "write try { … } { |e| … }, with no word between; `guard` runs a cleanup"},
};

/// Builtins for text and for lists that are taken for each other.
constexpr std::array text_only{
    Advice{"contains", "`elem X` looks in a list"},
    Advice{"slice", "`drop N` and `take N` cut a list"},
};

std::string_view advice_on(std::span<const Advice> table, std::string_view word) {
  const auto found = std::ranges::find(table, word, &Advice::word);
  return found == table.end() ? "" : found->text;
}

bool is_bare(const Body& body, const Argument& argument) {
  return !argument.value && body.kind(argument.syntax) == Kind::text &&
         body.tree[argument.syntax].marked;
}

bool takes_block(Body& body, const BuiltinParameter& parameter) {
  const Form form = body.store.form(parameter.type);
  return form == Form::function || form == Form::thunk;
}

std::string argument_advice(Body& body, const program::BuiltinSignature& builtin,
                            const BuiltinType& type, const Call& call) {
  const auto is_block = [&](const Argument& argument) {
    return !argument.value && body.kind(argument.syntax) == Kind::block;
  };
  for (std::size_t at = 0; at < std::min(call.arguments.size(), type.parameters.size()); ++at) {
    const Argument& argument = call.arguments[at];
    const bool wants_block = takes_block(body, type.parameters[at]);
    if (wants_block && !is_block(argument) && std::ranges::any_of(call.arguments, is_block) &&
        body.kind(argument.syntax) != Kind::variable) {
      return fmt::format("mind the order: `{}` is {}", builtin.name, builtin.type);
    }
    if (body.store.form(type.parameters[at].type) == Form::thunk && is_bare(body, argument)) {
      return fmt::format("put the command in a block: {{ {} … }}", body.spelling(argument.syntax));
    }
    if (body.store.form(type.parameters[at].type) == Form::integer && !argument.value &&
        body.kind(argument.syntax) == Kind::word) {
      return std::string(joined_number_hint);
    }
    if (wants_block && is_bare(body, argument)) {
      const std::string name = body.spelling(argument.syntax);
      return fmt::format("a bare word is text; to pass the function, write {}",
                         name.contains('.') ? "$[" + name + "]" : "$" + name);
    }
  }
  return "";
}

} // namespace

bool hides_program(const program::BuiltinSignature& builtin) {
  return builtin.name == "sum" || builtin.name == "fold" || builtin.name == "echo";
}

std::string_view usual_form(const program::BuiltinSignature& builtin) {
  return advice_on(usual_forms, builtin.name);
}

std::string library_advice(const Body& body, SyntaxId head) {
  if (body.meaning(head).sense != Sense::program) {
    return "";
  }
  const std::string_view name = body.text(head);
  if (const std::string_view other = advice_on(counterparts, name); !other.empty()) {
    return fmt::format("`{}` is taken for a program; on values, use {}", name, other);
  }
  if (name.starts_with('.')) {
    return fmt::format("`{}` is taken for a program; a field is read by an index: !{{…}}[key]",
                       name);
  }
  const std::vector<std::string_view> names = builtin_names(body.query.builtins);
  const auto near = nearest_name(name, names);
  return near ? fmt::format("`{}` is taken for a program, so perhaps `{}` was meant", name, *near)
              : "";
}

std::string builtin_advice(Body& body, const program::BuiltinSignature& builtin,
                           const BuiltinType& type, const Call& call) {
  const auto is_word = [&](const Argument& argument) {
    return is_bare(body, argument) || (!argument.value && body.kind(argument.syntax) == Kind::word);
  };
  const auto is_piped_list = [&](const Argument& argument) {
    return argument.value && body.store.form(argument.value->type) == Form::list;
  };
  const auto reads = [&](Type mode) { return body.store.form(mode) == Form::mode_bytes; };
  if (hides_program(builtin) && std::ranges::any_of(call.arguments, is_word)) {
    return fmt::format("this is leat's `{0}`; the program is ^{0}", builtin.name);
  }
  if (call.arguments.size() == type.parameters.size() + 1 &&
      std::ranges::any_of(type.inputs, reads)) {
    return fmt::format("`{0}` reads its input: write {0} {1}< {2} for a file, or << for text",
                       builtin.name, type.parameters.empty() ? "" : "… ",
                       body.spelling(call.arguments.back().syntax));
  }
  if (const std::string_view form = usual_form(builtin); !form.empty()) {
    return std::string(form);
  }
  if (const std::string_view other = advice_on(text_only, builtin.name);
      !other.empty() && std::ranges::any_of(call.arguments, is_piped_list)) {
    return fmt::format("`{}` is for text; {}", builtin.name, other);
  }
  if (builtin.name.starts_with("sort-list") && builtin.name.ends_with("-by") &&
      body.problems.back().code == &errors::kind_mismatch) {
    return "a key is one number or text; sorting is stable, so for two keys sort by the lesser "
           "first, and then again by the greater";
  }
  return argument_advice(body, builtin, type, call);
}

std::string operator_advice(const Body& body, SyntaxId word) {
  constexpr std::array<std::string_view, 12> operators{
      "+", "-", "/", "%", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"};
  if (!is_bare(body, {word})) {
    return "";
  }
  const std::string_view text = body.text(word);
  if (text == "=" || text == "+=") {
    return "nothing is assigned to: `let NAME = …` makes a new binding, and $[a == b] compares";
  }
  if (std::ranges::find(operators, text) == operators.end()) {
    return "";
  }
  return fmt::format("operators work inside $[…], as in $[a {} b]", text.size() == 3 ? "<" : text);
}

} // namespace leat::check
