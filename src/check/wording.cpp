#include "check/wording.hpp"

#include "base/text.hpp"
#include "types/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::check {
namespace {

constexpr std::size_t longest_quotation = 48;
constexpr std::size_t longest_type_in_message = 160;
constexpr std::size_t most_listed = 12;

std::string_view short_text(const syntax::Tree& tree, syntax::NodeId node) {
  const std::string_view text = tree.file->text(tree[node].span);
  return text.size() > longest_quotation || text.contains('\n') ? "" : text;
}

} // namespace

std::string quoted(const syntax::Tree& tree, syntax::NodeId node) {
  const std::string_view text = short_text(tree, node);
  if (text.empty() && tree[node].kind == syntax::Kind::call &&
      !short_text(tree, tree.child(node, 0)).empty()) {
    return fmt::format("`{} …`", spelling(tree, tree.child(node, 0)));
  }
  if (text.empty()) {
    return tree[node].kind == syntax::Kind::block ? "this block" : "this";
  }
  return text.contains('`') ? escape_controls(text) : fmt::format("`{}`", escape_controls(text));
}

std::string spelling(const syntax::Tree& tree, syntax::NodeId node) {
  const std::string_view text = short_text(tree, node);
  return text.empty() ? "…" : escape_controls(text);
}

std::string a_type(types::Store& store, types::Type type) {
  using types::Form;
  const Form form = store.form(type);
  if (form == Form::variable) {
    return types::describe(store[type].kind);
  }
  std::string text = excerpt(types::print(types::freeze(store, type)), longest_type_in_message);
  switch (form) {
  case Form::integer:
    return "an Int";
  case Form::unit:
  case Form::bytes:
    return text;
  case Form::list:
    return store.is_variable(store.inner(type)) &&
                   store[store.inner(type)].kind.heads == types::Kind::every_head
               ? "a list"
               : "a list " + text;
  case Form::record:
    return (store.map_element(type) ? "a " : "a record ") + text;
  case Form::variant:
    return "a variant " + text;
  case Form::function:
  case Form::thunk:
    return "a block " + text;
  case Form::capability:
    return "a capability for " + text;
  default:
    return "a " + text;
  }
}

std::string counted(std::size_t count, std::string_view noun) {
  if (count == 0) {
    return fmt::format("no {}s", noun);
  }
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string_view> names) {
  std::string text;
  const std::size_t shown = std::min(names.size(), most_listed);
  for (std::size_t at = 0; at < shown; ++at) {
    if (at > 0) {
      text += at + 1 == names.size() ? " and " : ", ";
    }
    text += fmt::format("`{}`", excerpt(names[at]));
  }
  return shown < names.size() ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

Diagnostic diagnose(const ErrorCode& code, const syntax::Tree& tree, syntax::NodeId node,
                    std::string message, std::string label, std::string hint) {
  return {.code = std::string(code.id),
          .message = std::move(message),
          .labels = {{{tree.file, tree[node].span}, std::move(label)}},
          .hint = std::move(hint)};
}

} // namespace leat::check
