#include "lsp/names.hpp"

#include "syntax/spelling.hpp"

#include <algorithm>

namespace leat::lsp {
namespace {

/// How many nodes a search for the module behind a value may pass.
constexpr int most_steps = 256;

bool is_declaration(Kind kind) {
  return kind == Kind::type_declaration || kind == Kind::effect_declaration;
}

Cursor last_top_level_name(const Analysis& analysis, FileId file, std::string_view name) {
  const syntax::Tree& tree = analysis.tree(file);
  const std::vector<NodeId> names = top_level_names(tree);
  const auto last = std::find_if(names.rbegin(), names.rend(),
                                 [&](NodeId bound) { return tree[bound].text == name; });
  return last == names.rend() ? Cursor{} : Cursor{file, *last};
}

Cursor declaration_in(const Analysis& analysis, FileId file, std::string_view name) {
  const syntax::Tree& tree = analysis.tree(file);
  Cursor last;
  for (const syntax::TopStatement& statement : tree.top_statements) {
    if (is_declaration(tree[statement.root].kind) &&
        tree[tree.child(statement.root, 0)].text == name) {
      last = {file, tree.child(statement.root, 0)};
    }
  }
  return last;
}

Cursor find_operation(const Analysis& analysis, Cursor effect_name, std::string_view name) {
  if (!effect_name || analysis.parent_kind(effect_name) != Kind::effect_declaration) {
    return {};
  }
  const syntax::Tree& tree = analysis.tree(effect_name.file);
  for (const NodeId operation : tree.children(analysis.parent(effect_name).node).subspan(1)) {
    if (tree[tree.child(operation, 0)].text == name) {
      return {effect_name.file, tree.child(operation, 0)};
    }
  }
  return {};
}

/// Follows names to their definitions, giving up on a chain of aliases that is too long.
class Resolver {
public:
  explicit Resolver(const Analysis& analysis) : analysis_(analysis) {}

  Cursor definition_of(Cursor name) {
    switch (analysis_[name].kind) {
    case Kind::name_pattern:
      return name;
    case Kind::variable:
    case Kind::command_name:
      return {name.file, analysis_.index().binding_of(name.file, name.node)};
    case Kind::named_type:
      return find_declaration(analysis_, name.file, analysis_[name].text);
    case Kind::label:
      return definition_of_label(name);
    default:
      return {};
    }
  }

  FileId module_behind(Cursor value) {
    if (!value || --steps_left_ < 0) {
      return {};
    }
    const syntax::Node& node = analysis_[value];
    switch (node.kind) {
    case Kind::call:
      return node.child_count == 1 ? module_behind(analysis_.child(value, 0))
                                   : analysis_.index().module_of(value.file, value.node);
    case Kind::force:
    case Kind::block:
    case Kind::statements:
    case Kind::expression:
    case Kind::dotted_name:
    case Kind::member:
    case Kind::index:
      return node.child_count == 0 ? FileId()
                                   : module_behind(analysis_.child(value, node.child_count - 1));
    case Kind::name_pattern: {
      const Cursor let = analysis_.let_of(value);
      return let ? module_behind(analysis_.child(let, 1)) : FileId();
    }
    default:
      return module_behind(definition_of(value));
    }
  }

private:
  Cursor definition_of_label(Cursor label) {
    const std::string_view name = analysis_[label].text;
    const Cursor parent = analysis_.parent(label);
    const Kind role = analysis_[parent].kind;
    if (is_declaration(role) || role == Kind::operation) {
      return label;
    }
    if (role == Kind::handle) {
      return find_declaration(analysis_, label.file, name);
    }
    if (role == Kind::clause) {
      return find_operation(analysis_, definition_of(analysis_.child(analysis_.parent(parent), 1)),
                            name);
    }
    const Cursor owner = owner_of(analysis_, label);
    if (!owner) {
      return {};
    }
    if (const FileId module = module_behind(owner)) {
      return find_export(analysis_, module, name);
    }
    const check::Effect* effect = effect_of(analysis_, owner);
    return effect == nullptr
               ? Cursor{}
               : find_operation(analysis_, find_declaration(analysis_, label.file, effect->name),
                                name);
  }

  const Analysis& analysis_;
  int steps_left_ = most_steps;
};

bool is_name_node(Kind kind) {
  return kind == Kind::name_pattern || kind == Kind::variable || kind == Kind::command_name ||
         kind == Kind::label || kind == Kind::named_type;
}

} // namespace

std::vector<Mention> mentions_in(const Analysis& analysis, Cursor cursor) {
  const syntax::Node& node = analysis[cursor];
  if (!is_name_node(node.kind)) {
    return {};
  }
  const std::size_t skipped = analysis.tree(cursor.file).file->text(node.span).find(node.text);
  if (skipped == std::string_view::npos) {
    return {};
  }
  const auto mention = [&](std::size_t from, std::size_t size, Cursor definition) {
    const auto begin = static_cast<std::uint32_t>(node.span.begin + skipped + from);
    return Mention{cursor,
                   {begin, begin + static_cast<std::uint32_t>(size)},
                   node.text.substr(from, size),
                   definition};
  };
  const Cursor definition = Resolver(analysis).definition_of(cursor);
  const bool is_type = node.kind == Kind::named_type ||
                       (node.kind == Kind::label && analysis.parent_kind(cursor) == Kind::handle);
  const std::size_t dot = is_type ? node.text.find('.') : std::string_view::npos;
  if (dot == std::string_view::npos) {
    return {mention(0, node.text.size(), definition)};
  }
  return {mention(0, dot, last_top_level_name(analysis, cursor.file, node.text.substr(0, dot))),
          mention(dot + 1, node.text.size() - dot - 1, definition)};
}

std::optional<Mention> mention_at(const Analysis& analysis, std::uint32_t offset) {
  const syntax::Tree& tree = analysis.tree();
  const syntax::TopStatement* statement = statement_at(tree, offset);
  if (statement == nullptr) {
    return std::nullopt;
  }
  std::optional<Mention> found;
  for (std::size_t index = statement->first.index; index <= statement->root.index; ++index) {
    const Span span = tree[NodeId(index)].span;
    if (offset < span.begin || offset > span.end) {
      continue;
    }
    for (const Mention& mention : mentions_in(analysis, {main_file, NodeId(index)})) {
      // The `$` before a name belongs to it, and a name that starts here beats one that ends here.
      const bool has_sign = tree[NodeId(index)].kind == Kind::variable;
      const Span reach = has_sign ? span : mention.span;
      if (reach.begin <= offset && (offset < reach.end || (offset == reach.end && !found))) {
        found = mention;
      }
    }
  }
  return found;
}

std::vector<Mention> mentions_named(const Analysis& analysis, FileId file, std::string_view name) {
  const syntax::Tree& tree = analysis.tree(file);
  std::vector<Mention> found;
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const std::string_view text = tree[NodeId(index)].text;
    if (text != name && !(text.contains('.') && text.contains(name))) {
      continue;
    }
    for (const Mention& mention : mentions_in(analysis, {file, NodeId(index)})) {
      if (mention.name == name) {
        found.push_back(mention);
      }
    }
  }
  return found;
}

Cursor owner_of(const Analysis& analysis, Cursor label) {
  const Cursor parent = analysis.parent(label);
  switch (analysis[parent].kind) {
  case Kind::dotted_name:
  case Kind::member:
  case Kind::index:
    return analysis.previous(label);
  case Kind::entry: {
    const Cursor pattern = analysis.parent(parent);
    const Cursor let =
        analysis[pattern].kind == Kind::record_pattern ? analysis.let_of(pattern) : Cursor{};
    return let ? analysis.child(let, 1) : Cursor{};
  }
  default:
    return {};
  }
}

FileId module_behind(const Analysis& analysis, Cursor value) {
  return Resolver(analysis).module_behind(value);
}

Cursor find_export(const Analysis& analysis, FileId module, std::string_view name) {
  return name.starts_with('_') ? Cursor{} : last_top_level_name(analysis, module, name);
}

const check::Effect* effect_of(const Analysis& analysis, Cursor value) {
  const auto type = analysis.index().type_of(value.file, value.node);
  if (!type || type->nodes.empty() || type->nodes.front().form != types::Form::capability) {
    return nullptr;
  }
  for (std::size_t file = 0; file < analysis.index().file_count(); ++file) {
    const auto& effects = analysis.index().declarations(FileId(file)).effects;
    const auto effect =
        std::ranges::find(effects, type->nodes.front().label, &check::Effect::label);
    if (effect != effects.end()) {
      return &*effect;
    }
  }
  return nullptr;
}

Cursor find_declaration(const Analysis& analysis, FileId file, std::string_view dotted_name) {
  const std::string_view name = dotted_name.substr(dotted_name.rfind('.') + 1);
  const Cursor qualifier =
      name.size() < dotted_name.size()
          ? last_top_level_name(analysis, file, syntax::leading_name(dotted_name))
          : Cursor{};
  const Cursor let = qualifier ? analysis.let_of(qualifier) : Cursor{};
  const FileId module =
      let ? analysis.index().module_of(file, analysis.child(let, 1).node) : FileId();
  Cursor found = declaration_in(analysis, module ? module : file, name);
  for (std::size_t other = 0; !found && other < analysis.index().file_count(); ++other) {
    found = declaration_in(analysis, FileId(other), name);
  }
  return found;
}

bool is_visible_to_importers(const Analysis& analysis, Cursor definition) {
  if (analysis.index().file(definition.file).path.empty()) {
    return false;
  }
  return analysis[definition].kind == Kind::label ||
         find_export(analysis, definition.file, analysis[definition].text) == definition;
}

} // namespace leat::lsp
