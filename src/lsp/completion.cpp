#include "lsp/completion.hpp"

#include "check/annotation.hpp"
#include "check/declarations.hpp"
#include "check/names.hpp"
#include "lsp/draft.hpp"
#include "lsp/hover.hpp"
#include "lsp/names.hpp"
#include "shell/program_search.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "syntax/spelling.hpp"

#include <algorithm>
#include <initializer_list>
#include <ranges>
#include <set>
#include <utility>

namespace leat::lsp {
namespace {

using types::Form;

/// A key as it must be written in an index.
std::string spell_key(const std::string& key) {
  if (syntax::is_name(key)) {
    return key;
  }
  std::string marks;
  while (key.contains("'" + marks)) {
    marks += '#';
  }
  return marks + "'" + key + "'" + marks;
}

class Completer {
public:
  Completer(const shell::Shell& shell, const Analysis& analysis, std::string_view typed)
      : shell_(shell), analysis_(analysis), typed_(typed) {}

  std::vector<Completion> run(Cursor hole) {
    const syntax::Node& node = analysis_[hole];
    const Kind role = analysis_.parent_kind(hole);
    if (node.kind == Kind::named_type || (node.kind == Kind::label && role == Kind::handle)) {
      add_types(node.kind == Kind::named_type);
    } else if (node.kind == Kind::label) {
      add_members(hole);
    } else if (node.text != placeholder) {
      return {};
    } else if (node.kind == Kind::variable) {
      add_bindings(hole);
      add_words({"ARGS", "ENV", "SCRIPT"}, CompletionKind::variable);
      add_builtins();
    } else if (node.kind == Kind::command_name) {
      add_bindings(hole);
      add_builtins();
      add_words(
          {"let", "if", "elsif", "else", "case", "return", "type", "effect", "handle", "resume"},
          CompletionKind::keyword);
      add_programs();
    } else if (role == Kind::program_name) {
      add_programs();
    }
    return std::move(items_);
  }

private:
  /// The first item of a name hides the later ones.
  Completion* add(std::string_view label, CompletionKind kind) {
    if (label == placeholder || !seen_.emplace(label).second) {
      return nullptr;
    }
    return &items_.emplace_back(Completion{.label = std::string(label), .kind = kind});
  }

  void add_words(std::initializer_list<std::string_view> words, CompletionKind kind) {
    for (const std::string_view word : words) {
      add(word, kind);
    }
  }

  bool is_named_block(Cursor name) const {
    const Cursor let = analysis_.let_of(name);
    return let && analysis_[analysis_.child(let, 1)].kind == Kind::block;
  }

  void add_binding(Cursor name) {
    Completion* item = add(analysis_[name].text, is_named_block(name) ? CompletionKind::function
                                                                      : CompletionKind::variable);
    if (item != nullptr && item->label.starts_with(typed_)) {
      item->detail = type_text(analysis_, name);
      item->documentation = documentation_of(analysis_, name);
    }
  }

  void add_pattern(NodeId pattern) {
    std::vector<NodeId> names;
    check::collect_names(analysis_.tree(), pattern, names);
    for (const NodeId name : names) {
      add_binding({main_file, name});
    }
  }

  /// The earlier bindings of a statement list, nearest first, and then its later named blocks.
  void add_siblings(std::span<const NodeId> statements, NodeId current) {
    const syntax::Tree& tree = analysis_.tree();
    const auto here = std::ranges::find(statements, current);
    for (auto earlier = here; earlier != statements.begin();) {
      if (tree[*--earlier].kind == Kind::let) {
        add_pattern(tree.child(*earlier, 0));
      }
    }
    for (const NodeId later : std::span(here, statements.end())) {
      if (tree[later].kind == Kind::let && tree[tree.child(later, 1)].kind == Kind::block) {
        add_pattern(tree.child(later, 0));
      }
    }
  }

  void add_bindings(Cursor hole) {
    for (Cursor inner = hole; analysis_.parent(inner); inner = analysis_.parent(inner)) {
      const Cursor outer = analysis_.parent(inner);
      const auto parts = analysis_.tree().children(outer.node);
      const Kind kind = analysis_[outer].kind;
      if (kind == Kind::statements) {
        add_siblings(parts, inner.node);
      } else if (kind == Kind::block) {
        add_pattern(parts[0]);
      } else if (kind == Kind::handle && inner.node == parts[0]) {
        add_pattern(parts[3]);
      } else if (kind == Kind::clause) {
        add_pattern(parts[1]);
        if (analysis_[analysis_.child(analysis_.parent(outer), 2)].kind != Kind::omitted) {
          add("param", CompletionKind::variable);
        }
      }
    }
  }

  void add_builtins() {
    const vm::BuiltinTable& builtins = shell_.session().builtins();
    for (std::size_t index = 0; index < builtins.size(); ++index) {
      const vm::Builtin& builtin = builtins[program::BuiltinId(index)];
      const std::string_view name = builtin.signature.name;
      if (name.starts_with('_') && !typed_.starts_with('_')) {
        continue;
      }
      if (Completion* item = add(name, CompletionKind::function)) {
        item->detail = builtin.signature.type;
        item->documentation = describe_builtin(builtin);
      }
    }
  }

  void add_programs() {
    for (const std::string& name : shell::program_names(shell_.context())) {
      if (name.starts_with(typed_) &&
          name.find_first_of(" \t\n'\"\\$!`;|&<>(){}[]*#") == std::string::npos) {
        add(name, CompletionKind::file);
      }
    }
  }

  void add_types(bool any_type) {
    const check::Declarations& declarations = analysis_.index().declarations(main_file);
    for (const check::Effect& effect : declarations.effects) {
      add(effect.name, CompletionKind::interface);
    }
    if (!any_type) {
      return;
    }
    for (const check::TypeName& type : declarations.type_names) {
      if (!type.name.contains('.')) {
        add(type.name, CompletionKind::structure);
      }
    }
    for (const std::string_view name : check::built_in_type_names()) {
      add(name, CompletionKind::structure);
    }
  }

  void add_operations(const check::Effect& effect) {
    for (const check::Operation& operation : effect.operations) {
      if (Completion* item = add(operation.name, CompletionKind::method)) {
        item->detail = types::print(operation.type);
      }
    }
  }

  void add_members(Cursor label) {
    const check::Declarations& declarations = analysis_.index().declarations(main_file);
    if (analysis_.parent_kind(label) == Kind::clause) {
      const Cursor handle = analysis_.parent(analysis_.parent(label));
      const std::string_view written = analysis_[analysis_.child(handle, 1)].text;
      if (const check::Effect* effect = check::effect_named(declarations, written)) {
        add_operations(*effect);
      }
      return;
    }
    const Cursor owner = owner_of(analysis_, label);
    if (!owner) {
      return;
    }
    if (const FileId module = module_behind(analysis_, owner)) {
      const std::vector<NodeId> names = top_level_names(analysis_.tree(module));
      for (const NodeId name : std::views::reverse(names)) {
        if (!analysis_.tree(module)[name].text.starts_with('_')) {
          add_binding({module, name});
        }
      }
    } else if (const check::Effect* effect = effect_of(analysis_, owner)) {
      add_operations(*effect);
    } else if (const auto type = analysis_.index().type_of(main_file, owner.node)) {
      add_fields(*type);
      // A parameter with no other use could be a capability of any effect.
      if (items_.empty() && analysis_.parent_kind(label) != Kind::index) {
        std::ranges::for_each(declarations.effects,
                              [&](const check::Effect& any) { add_operations(any); });
      }
    }
  }

  void add_fields(const types::Scheme& type) {
    if (type.nodes.empty() || type.nodes.front().form != Form::record) {
      return;
    }
    for (auto row = type.nodes.front().parts[0]; type.nodes[row].form == Form::field;
         row = type.nodes[row].parts[2]) {
      const types::SchemeNode& field = type.nodes[row];
      if (type.nodes[field.parts[0]].form == Form::absent) {
        continue;
      }
      if (Completion* item = add(field.label, CompletionKind::field)) {
        item->spelling = spell_key(field.label);
        item->detail = types::print(part_of(type, field.parts[1]));
      }
    }
  }

  /// The same graph with another node as its type.
  static types::Scheme part_of(types::Scheme type, std::uint32_t root) {
    std::swap(type.nodes.front(), type.nodes[root]);
    for (types::SchemeNode& node : type.nodes) {
      for (std::uint32_t& part : node.parts) {
        part = part == 0 || part == root ? root - part : part;
      }
    }
    type.bound_results.clear();
    return type;
  }

  const shell::Shell& shell_;
  const Analysis& analysis_;
  std::string_view typed_;
  std::vector<Completion> items_;
  std::set<std::string, std::less<>> seen_;
};

} // namespace

Completions complete(Workspace& workspace, Document& document, std::uint32_t offset) {
  const Span typed = name_before(document.source->text(), offset);
  auto draft = make_draft(workspace.analyse(document)->tree(), typed);
  if (!draft) {
    return {typed, {}};
  }
  const Analysis analysis = workspace.analyse_draft(document, std::move(*draft));
  const Cursor hole{main_file, find_placeholder(analysis.tree())};
  if (!hole) {
    return {typed, {}};
  }
  return {typed, Completer(workspace.shell(), analysis, document.source->text(typed)).run(hole)};
}

} // namespace leat::lsp
