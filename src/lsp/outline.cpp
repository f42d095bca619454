#include "lsp/outline.hpp"

#include "base/text.hpp"
#include "check/names.hpp"
#include "lsp/hover.hpp"
#include "lsp/names.hpp"
#include "syntax/tokens.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace leat::lsp {
namespace {

constexpr std::size_t longest_hint = 60;

SymbolKind binding_kind(const Analysis& analysis, Cursor name) {
  const Cursor let = analysis.let_of(name);
  if (!let) {
    return SymbolKind::variable;
  }
  if (analysis[analysis.child(let, 1)].kind == Kind::block) {
    return SymbolKind::function;
  }
  return module_behind(analysis, name) ? SymbolKind::module : SymbolKind::variable;
}

Symbol make_symbol(const Analysis& analysis, NodeId statement, NodeId name, SymbolKind kind) {
  const syntax::Tree& tree = analysis.tree();
  return {tree[name].text, kind, type_text(analysis, {main_file, name}), tree[statement].span,
          tree[name].span};
}

/// A named block's own hint shows its parameters' types.
bool wants_hint(const Analysis& analysis, Cursor name) {
  const Kind role = analysis.parent_kind(name);
  if (role == Kind::parameters) {
    return analysis.parent_kind(analysis.parent(analysis.parent(name))) != Kind::let;
  }
  return role != Kind::typed_pattern && role != Kind::handle;
}

std::optional<Colour> plain_colour(syntax::TokenKind kind) {
  using enum syntax::TokenKind;
  switch (kind) {
  case comment:
    return Colour::comment;
  case keyword:
  case constant:
    return Colour::keyword;
  case string:
  case escape:
    return Colour::string;
  case number:
    return Colour::number;
  case symbol:
  case redirect:
  case wildcard:
    return Colour::symbol;
  case command:
    return Colour::function;
  case variable:
  case binding:
    return Colour::variable;
  case label:
    return Colour::property;
  case tag:
    return Colour::tag;
  case type:
    return Colour::type;
  case word:
  case punctuation:
    return std::nullopt;
  }
  std::unreachable();
}

Colour definition_colour(const Analysis& analysis, Cursor definition) {
  const Kind role = analysis.parent_kind(definition);
  if (analysis[definition].kind == Kind::label) {
    return role == Kind::operation ? Colour::method : Colour::type;
  }
  const Cursor pattern = role == Kind::typed_pattern ? analysis.parent(definition) : definition;
  if (analysis.parent_kind(pattern) == Kind::parameters) {
    return Colour::parameter;
  }
  switch (binding_kind(analysis, definition)) {
  case SymbolKind::function:
    return Colour::function;
  case SymbolKind::module:
    return Colour::module;
  default:
    return Colour::variable;
  }
}

/// The names whose colour follows from what they mean, by where each ends.
std::map<std::uint32_t, ColouredSpan>
colour_names_by_meaning(const Analysis& analysis, const program::BuiltinCatalog& builtins) {
  std::map<std::uint32_t, ColouredSpan> names;
  for (std::size_t index = 0; index < analysis.tree().nodes.size(); ++index) {
    for (const Mention& mention : mentions_in(analysis, {main_file, NodeId(index)})) {
      const syntax::Node& node = analysis[mention.at];
      const Span span = node.kind == Kind::variable ? node.span : mention.span;
      const bool may_be_builtin = node.kind == Kind::variable || node.kind == Kind::command_name;
      if (mention.definition) {
        names[span.end] = {span, definition_colour(analysis, mention.definition),
                           mention.definition == mention.at};
      } else if (may_be_builtin && builtins.find(mention.name)) {
        names[span.end] = {.span = span, .colour = Colour::function, .is_builtin = true};
      } else if (node.kind == Kind::label &&
                 analysis.parent_kind(mention.at) == Kind::dotted_name &&
                 names.contains(analysis[analysis.previous(mention.at)].span.end)) {
        names[span.end] = {span, Colour::property};
      }
    }
  }
  return names;
}

void add_line_by_line(const SourceFile& file, Span span, Colour colour,
                      std::vector<ColouredSpan>& spans) {
  while (span.begin < span.end) {
    const std::string_view rest = file.text(span);
    const auto size = static_cast<std::uint32_t>(std::min(rest.find_first_of("\r\n"), rest.size()));
    if (size > 0) {
      spans.push_back({{span.begin, span.begin + size}, colour});
    }
    span.begin += size + 1;
  }
}

} // namespace

std::vector<Symbol> document_symbols(const Analysis& analysis) {
  const syntax::Tree& tree = analysis.tree();
  std::vector<Symbol> symbols;
  for (const NodeId statement : tree.children(tree.root)) {
    const auto parts = tree.children(statement);
    if (tree[statement].kind == Kind::let) {
      std::vector<NodeId> names;
      check::collect_names(tree, parts[0], names);
      for (const NodeId name : names) {
        symbols.push_back(
            make_symbol(analysis, statement, name, binding_kind(analysis, {main_file, name})));
      }
    } else if (tree[statement].kind == Kind::type_declaration) {
      symbols.push_back(make_symbol(analysis, statement, parts[0], SymbolKind::structure));
    } else if (tree[statement].kind == Kind::effect_declaration) {
      symbols.push_back(make_symbol(analysis, statement, parts[0], SymbolKind::interface));
      for (const NodeId operation : parts.subspan(1)) {
        symbols.back().children.push_back(
            make_symbol(analysis, operation, tree.child(operation, 0), SymbolKind::method));
      }
    }
  }
  return symbols;
}

std::vector<TypeHint> type_hints(const Analysis& analysis, Span range) {
  std::vector<TypeHint> hints;
  for (std::size_t index = 0; index < analysis.tree().nodes.size(); ++index) {
    const Cursor name{main_file, NodeId(index)};
    const syntax::Node& node = analysis[name];
    if (node.kind != Kind::name_pattern || node.span.end < range.begin ||
        node.span.begin > range.end || !wants_hint(analysis, name)) {
      continue;
    }
    if (const std::string type = type_text(analysis, name); !type.empty()) {
      hints.push_back({node.span.end, ": " + excerpt(type, longest_hint)});
    }
  }
  return hints;
}

std::vector<ColouredSpan> colour_spans(const Analysis& analysis,
                                       const program::BuiltinCatalog& builtins) {
  const auto names = colour_names_by_meaning(analysis, builtins);
  const SourcePtr& file = analysis.tree().file;
  std::vector<ColouredSpan> spans;
  for (const auto [kind, span] : syntax::tokenize(file)) {
    const std::size_t before = spans.size();
    // One token may hold several names, as `m.mean` does.
    for (auto name = names.upper_bound(span.begin); name != names.end() && name->first <= span.end;
         ++name) {
      if (name->second.span.begin >= span.begin) {
        spans.push_back(name->second);
      }
    }
    if (const auto colour = plain_colour(kind); colour && spans.size() == before) {
      add_line_by_line(*file, span, *colour, spans);
    }
  }
  return spans;
}

} // namespace leat::lsp
