// Regular expressions, in Perl's syntax.
#include "base/text.hpp"
#include "library/characters.hpp"
#include "library/library.hpp"
#include "library/numerals.hpp"
#include "library/pattern.hpp"
#include "library/text_builder.hpp"
#include "value/list.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <utility>

namespace leat::library {
namespace {

/// The pattern is the call's first argument, and the text its last.
PatternSearch search_of(std::string_view builtin, const vm::Call& call) {
  return {builtin, call.text(0), call.arguments().back().as_text(), call.host()};
}

Value pattern_matches(vm::Call& call) {
  return Value::boolean(search_of("re-match", call).next());
}

Value pattern_captures(vm::Call& call) {
  PatternSearch search = search_of("re-captures", call);
  if (!search.next()) {
    return Value::variant("none");
  }
  const std::size_t count = search.group_count();
  Value groups = reserved_list(count);
  for (std::size_t number = 0; number < count; ++number) {
    push_back(groups, Value::string(search.group(number)));
  }
  return Value::variant("some", std::move(groups));
}

Value find_all_matches(vm::Call& call) {
  Value matches = Value::empty_list();
  for (PatternSearch search = search_of("re-find-all", call); search.next();) {
    push_back(matches, Value::string(search.group(0)));
  }
  return matches;
}

Value split_at_matches(vm::Call& call) {
  const std::string_view text = call.text(1);
  Value pieces = Value::empty_list();
  std::size_t from = 0;
  for (PatternSearch search = search_of("re-split", call); search.next();) {
    // An empty match cuts only between two characters.
    if (search.end() > from && search.begin() < text.size()) {
      push_back(pieces, Value::string(text.substr(from, search.begin() - from)));
      from = search.end();
    }
  }
  push_back(pieces, Value::string(text.substr(from)));
  return pieces;
}

/// Takes the `1` of `$1` or `\1`, or the name in `${name}`, from what follows the mark.
std::optional<std::string_view> take_group_name(char mark, std::string_view& rest) {
  if (const std::string_view digits = leading_digits(rest); !digits.empty()) {
    rest.remove_prefix(digits.size());
    return digits;
  }
  if (mark != '$' || !rest.starts_with('{') || !rest.contains('}')) {
    return std::nullopt;
  }
  const std::string_view name = rest.substr(1, rest.find('}') - 1);
  rest.remove_prefix(name.size() + 2);
  return name;
}

std::size_t group_number(std::string_view builtin, const PatternSearch& search,
                         std::string_view name) {
  const auto number = read_int(name);
  if (number && static_cast<std::size_t>(*number) < search.group_count()) {
    return static_cast<std::size_t>(*number);
  }
  if (const auto named = search.group_named(name)) {
    return *named;
  }
  throw Failure(failures::bad_argument,
                fmt::format("{}: the replacement names group {}, which the pattern does not have",
                            builtin, excerpt(name)),
                "write `$$` for a dollar sign, `\\\\` for a backslash, and `${1}0` for a group "
                "before a digit");
}

void append_replacement(TextBuilder& out, std::string_view builtin, std::string_view replacement,
                        const PatternSearch& search) {
  while (!replacement.empty()) {
    const char byte = replacement.front();
    replacement.remove_prefix(1);
    if (byte != '$' && byte != '\\') {
      out.append({&byte, 1});
    } else if (const auto name = take_group_name(byte, replacement)) {
      out.append(search.group(group_number(builtin, search, *name)));
    } else {
      take_prefix(replacement, {&byte, 1});
      out.append({&byte, 1});
    }
  }
}

Value replace_matches(vm::Call& call, std::string_view builtin, bool only_first) {
  const std::string_view text = call.text(2);
  PatternSearch search = search_of(builtin, call);
  if (!search.next()) {
    return call.take(2);
  }
  TextBuilder replaced(builtin);
  std::size_t from = 0;
  do {
    replaced.append(text.substr(from, search.begin() - from));
    append_replacement(replaced, builtin, call.text(1), search);
    from = search.end();
  } while (!only_first && search.next());
  replaced.append(text.substr(from));
  return std::move(replaced).finish();
}

Value replace_first_match(vm::Call& call) {
  return replace_matches(call, "re-replace", true);
}

Value replace_every_match(vm::Call& call) {
  return replace_matches(call, "re-replace-all", false);
}

constexpr auto pattern_entries = std::to_array<vm::Builtin>({
    {.signature = {"re-match", "String -> String -> Bool"},
     .summary =
         "Says whether a regular expression, in Perl's syntax, matches anywhere in the text.",
     .example = R"('v1.20' | re-match '^v\d+\.\d+$' | to-json)",
     .output = "true\n",
     .body = pattern_matches},
    {.signature = {"re-captures", "String -> String -> <`some [String] | `none>"},
     .summary = "Gives the first match and then its groups; one that took no part is empty.",
     .example = "let found = 'port=8080' | re-captures '(\\w+)=(\\d+)'\n"
                "case $found [`some: { |g| echo $g[1] is $g[2] }, `none: { |_| echo unset }]",
     .output = "port is 8080\n",
     .body = pattern_captures},
    {.signature = {"re-find-all", "String -> String -> [String]"},
     .summary = "Gives the text of every match.",
     .example = R"('fixes #12 and #7' | re-find-all '#\d+' | to-json)",
     .output = "[\"#12\",\"#7\"]\n",
     .body = find_all_matches},
    {.signature = {"re-split", "String -> String -> [String]"},
     .summary = "Splits text at each match.",
     .example = R"('a, b;c' | re-split '[,;]\s*' | to-json)",
     .output = "[\"a\",\"b\",\"c\"]\n",
     .body = split_at_matches},
    {.signature = {"re-replace", "String -> String -> String -> String"},
     .summary = "Replaces the first match; in the replacement, `$1`, `\\1` or `${name}` is a group "
                "and `$$` a dollar sign.",
     .example = R"('Lovelace, Ada' | re-replace '(\w+), (\w+)' '$2 $1' | to-line)",
     .output = "Ada Lovelace\n",
     .body = replace_first_match},
    {.signature = {"re-replace-all", "String -> String -> String -> String"},
     .summary = "Replaces every match, as `re-replace` does the first.",
     .example = R"('/users/17/posts/4' | re-replace-all '\d+' ':id' | to-line)",
     .output = "/users/:id/posts/:id\n",
     .body = replace_every_match},
});

} // namespace

std::span<const vm::Builtin> patterns_builtins() {
  return pattern_entries;
}

} // namespace leat::library
