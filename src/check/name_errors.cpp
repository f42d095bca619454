#include "check/name_errors.hpp"

#include "base/text.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"
#include "syntax/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::check {
namespace {

Diagnostic with_label(Diagnostic diagnostic, const syntax::Tree& tree, syntax::NodeId node,
                      std::string text) {
  if (node) {
    diagnostic.labels.push_back({{tree.file, tree[node].span}, std::move(text)});
  }
  return diagnostic;
}

using syntax::has_lower_case;

/// For a name that another language would read otherwise; else empty.
std::string habit_hint(std::string_view name, std::string_view written,
                       std::span<const std::string_view> known) {
  const std::string_view stem = name.substr(0, name.rfind('-'));
  if (stem != name && std::ranges::find(known, stem) != known.end()) {
    const std::string_view rest = name.substr(stem.size() + 1);
    return written.starts_with('$')
               ? fmt::format("a name may hold `-`; to end it sooner write $({})-{}", stem, rest)
               : fmt::format("a name may hold `-`; to subtract write {} - {}", stem, rest);
  }
  if (name == "null" || name == "nil") {
    return "`null` is (); for a field that may be null or absent, write $r[name] ?? default";
  }
  return name == "it" ? "a block names its parameter: { |x| … }" : "";
}

} // namespace

Diagnostic unknown_name_error(const syntax::Tree& tree, syntax::NodeId use,
                              const program::BuiltinCatalog& builtins,
                              std::span<const std::string_view> known) {
  const std::string_view name = tree[use].text;
  const std::string_view written = tree.file->text(tree[use].span);
  Diagnostic unknown =
      diagnose(errors::unknown_name, tree, use, fmt::format("`{}` is not bound here", name),
               "unknown name", fmt::format("bind it above this line: let {} = …", name));
  const auto near = nearest_name(name, known);
  const bool is_near_builtin = near && builtins.find(*near);
  // In an expression, a function of the library is hardly meant unless it is called.
  const bool is_bare = !written.starts_with('$');
  const bool is_called =
      std::string_view(tree.file->text()).substr(tree[use].span.end).starts_with('(');
  const bool suits = near && has_lower_case(name) == has_lower_case(*near) &&
                     (!is_near_builtin || !is_bare || is_called);
  if (std::string hint = habit_hint(name, written, known); !hint.empty()) {
    unknown.hint = std::move(hint);
  } else if (written.starts_with("$(") && (!near || is_near_builtin)) {
    unknown.hint = fmt::format("$(name) reads a binding; a command's output is !{{{}}}", name);
  } else if (suits) {
    unknown.hint = fmt::format("did you mean `{}`?", *near);
    std::string fixed(written);
    unknown.fixes.push_back({fixed.replace(written.find(name), name.size(), *near)});
  } else if (!has_lower_case(name)) {
    unknown.hint = fmt::format("an environment variable is written $ENV[{}]", name);
  } else if (is_bare) {
    unknown.hint += fmt::format("; in an expression, text needs quotes: '{}'", name);
  }
  return unknown;
}

syntax::NodeId let_out_of_scope(const syntax::Tree& tree, syntax::NodeId use) {
  const std::uint32_t place = tree[use].span.begin;
  syntax::NodeId found;
  for (syntax::NodeId let(0); let.index < tree.nodes.size(); ++let.index) {
    const syntax::Node& node = tree[let];
    if (node.kind != syntax::Kind::let || tree[tree.child(let, 0)].text != tree[use].text) {
      continue;
    }
    if (node.span.end <= place) {
      found = tree.child(let, 0);
    } else if (node.span.begin > place) {
      return found ? found : tree.child(let, 0);
    }
  }
  return found;
}

Diagnostic out_of_scope_error(const syntax::Tree& tree, syntax::NodeId use,
                              syntax::NodeId binding) {
  const std::string_view name = tree[use].text;
  const bool is_later = tree[binding].span.begin > tree[use].span.begin;
  Diagnostic unknown = diagnose(
      errors::unknown_name, tree, use, fmt::format("`{}` is not bound here", name), "unknown name",
      is_later ? "only the names bound above a line can be read there; move that `let` up"
               : fmt::format("a name ends with its block; give the value out of it instead: "
                             "let {} = if … {{ … }} else {{ … }}",
                             name));
  return with_label(std::move(unknown), tree, binding,
                    is_later ? "bound only here" : "bound only inside this block");
}

Diagnostic loop_exit_error(const syntax::Tree& tree, syntax::NodeId word) {
  return diagnose(errors::unknown_name, tree, word,
                  fmt::format("leat has no `{}`", tree[word].text),
                  "a loop's block always runs to its end",
                  "choose the elements first (`filter`, `take-while`, `first`), or end a `loop` "
                  "with `done");
}

Diagnostic repeated_name_error(const syntax::Tree& tree, syntax::NodeId name,
                               syntax::NodeId first) {
  Diagnostic repeated = diagnose(
      errors::repeated_name, tree, name, fmt::format("{} is bound twice here", quoted(tree, name)),
      "bound again", "give one of them another name, or write `_` for a value that is not needed");
  return with_label(std::move(repeated), tree, first, "first bound here");
}

Diagnostic unread_shadow_error(const syntax::Tree& tree, syntax::NodeId name,
                               syntax::NodeId outer) {
  const std::string_view text = tree[name].text;
  Diagnostic unread = diagnose(
      errors::unread_shadow, tree, name,
      fmt::format(
          "this `let` makes a new `{0}` that nothing reads; the outer `{0}` stays as it was", text),
      "ends with its block",
      fmt::format("give the new value back instead: let {0} = fold {{ |{0} x| … }} ${0} $xs, or "
                  "let {0} = if … {{ … }} else {{ ${0} }}",
                  text));
  return with_label(std::move(unread), tree, outer, "is never updated");
}

Diagnostic early_use_error(const syntax::Tree& tree, syntax::NodeId user, syntax::NodeId block,
                           syntax::NodeId binding) {
  const std::string used = quoted(tree, block);
  const std::string needed = quoted(tree, binding);
  Diagnostic early =
      diagnose(errors::too_early, tree, user,
               fmt::format("{} is used before {}, which it needs, is bound", used, needed),
               fmt::format("uses {}", used),
               fmt::format("use it below that `let`, or pass {} to it as an argument", needed));
  return with_label(std::move(early), tree, binding, "bound only here");
}

} // namespace leat::check
