#include "check/declarations.hpp"

#include "check/annotation.hpp"
#include "check/digest.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"
#include "types/graph.hpp"
#include "types/unify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace leat::check {
namespace {

using types::Type;

constexpr types::Level declaration_level = 1;
constexpr std::size_t longest_name_chain = 200;

std::string_view unqualified(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

const TypeName* type_named(const Declarations& declarations, std::string_view name) {
  const auto found = std::ranges::find(declarations.type_names, name, &TypeName::name);
  return found == declarations.type_names.end() ? nullptr : &*found;
}

class Declarer {
public:
  Declarer(const syntax::Tree& tree, Declarations& declarations,
           std::vector<Diagnostic>& diagnostics)
      : tree_(tree), declarations_(declarations), diagnostics_(diagnostics),
        scope_{.tree = tree,
               .store = store_,
               .level = declaration_level,
               .find = [this](std::string_view name) { return find(name); },
               .names = [this] { return known_names(); },
               .origin = [](syntax::NodeId) { return types::Origin{}; }} {}

  void run() {
    std::vector<syntax::NodeId> accepted;
    for (const syntax::TopStatement& statement : tree_.top_statements) {
      const syntax::Kind kind = tree_[statement.root].kind;
      const bool declares =
          kind == syntax::Kind::type_declaration || kind == syntax::Kind::effect_declaration;
      if (declares && claim_name(statement.root)) {
        accepted.push_back(statement.root);
      }
    }
    if (accepted.empty()) {
      return;
    }
    labels_ = effect_labels(accepted);
    Declarations own;
    for (const syntax::NodeId node : accepted) {
      freeze_declaration(node, own);
    }
    inherit(declarations_, own);
  }

private:
  std::string_view name_of(syntax::NodeId node) const { return tree_[tree_.child(node, 0)].text; }

  void report_repeated(syntax::NodeId node, syntax::NodeId first) {
    diagnostics_.push_back(diagnose(
        errors::repeated_name, tree_, tree_.child(node, 0),
        fmt::format("`{}` is {}", name_of(node), first ? "declared twice" : "a built-in type"),
        "this name is taken", "give this one another name"));
    if (first) {
      diagnostics_.back().labels.push_back(
          {{tree_.file, tree_[tree_.child(first, 0)].span}, "first declared here"});
    }
  }

  bool claim_name(syntax::NodeId node) {
    if (is_built_in_type(name_of(node))) {
      report_repeated(node, {});
      return false;
    }
    const auto [entry, is_new] = own_.try_emplace(name_of(node), node);
    if (!is_new) {
      report_repeated(node, entry->second);
    }
    return is_new;
  }

  /// Adds all that a declaration's meaning rests on: its nodes, and what their names stand for.
  void digest_declaration(Digester& digester, syntax::NodeId root) {
    std::vector<syntax::NodeId> seen{root};
    std::vector<syntax::NodeId> waiting{root};
    while (!waiting.empty()) {
      const syntax::NodeId node = waiting.back();
      waiting.pop_back();
      digester.add(tree_[node].text);
      digester.add((std::uint64_t{tree_[node].child_count} * 2) + (tree_[node].marked ? 1 : 0));
      digester.add(static_cast<std::uint64_t>(tree_[node].kind));
      std::ranges::copy(tree_.children(node), std::back_inserter(waiting));
      if (tree_[node].kind != syntax::Kind::named_type) {
        continue;
      }
      const auto own = own_.find(tree_[node].text);
      if (own == own_.end()) {
        const Type type = declared_type(declarations_, tree_[node].text, store_, declaration_level);
        digester.add(type ? types::freeze(store_, type) : types::Scheme{});
      } else if (std::ranges::find(seen, own->second) == seen.end()) {
        seen.push_back(own->second);
        waiting.push_back(own->second);
      }
    }
  }

  std::map<std::string_view, std::string> effect_labels(const std::vector<syntax::NodeId>& nodes) {
    std::map<std::string_view, std::string> labels;
    for (const syntax::NodeId node : nodes) {
      if (tree_[node].kind == syntax::Kind::effect_declaration) {
        Digester digester;
        digest_declaration(digester, node);
        labels[name_of(node)] = fmt::format("{}#{}", name_of(node), digester.finish().text());
      }
    }
    return labels;
  }

  Type find(std::string_view name) {
    const auto own = own_.find(name);
    if (own == own_.end()) {
      return declared_type(declarations_, name, store_, declaration_level);
    }
    if (const auto label = labels_.find(name); label != labels_.end()) {
      return store_.make(types::Form::capability, {}, {}, label->second);
    }
    if (const auto open = expanding_.find(name); open != expanding_.end()) {
      return open->second;
    }
    return expand(own->second);
  }

  /// Each mention is expanded afresh, so that what a name leaves open is not shared between them.
  Type expand(syntax::NodeId declaration) {
    if (expanding_.size() > longest_name_chain) {
      throw types::TooLarge();
    }
    const std::size_t errors_before = scope_.errors.size();
    const Type self = store_.variable(declaration_level);
    expanding_.emplace(name_of(declaration), self);
    const Type type = read_annotation(scope_, tree_.child(declaration, 1));
    expanding_.erase(name_of(declaration));
    if (store_.same(type, self) || !types::unify(store_, type, self, {})) {
      scope_.errors.push_back({&errors::endless_type, tree_.child(declaration, 0),
                               fmt::format("`{}` is defined as itself", name_of(declaration)),
                               "a type can hold itself only inside a list, a record or a variant"});
    }
    if (declaration != current_) {
      scope_.errors.resize(errors_before);
    }
    return type;
  }

  std::vector<std::string_view> known_names() const {
    std::vector<std::string_view> names = declared_names(declarations_);
    std::ranges::copy(std::views::keys(own_), std::back_inserter(names));
    return names;
  }

  Effect freeze_effect(syntax::NodeId node) {
    Effect effect{.name = std::string(name_of(node)), .label = labels_[name_of(node)]};
    std::map<std::string_view, syntax::NodeId> seen;
    for (const syntax::NodeId operation : tree_.children(node).subspan(1)) {
      if (tree_[operation].kind != syntax::Kind::operation || tree_[operation].child_count < 3) {
        continue;
      }
      const auto [first, is_new] = seen.try_emplace(name_of(operation), operation);
      if (!is_new) {
        report_repeated(operation, first->second);
        continue;
      }
      const auto parts = tree_.children(operation).subspan(1);
      const Type none = store_.make(types::Form::mode_none);
      effect.operations.push_back(
          {.name = std::string(name_of(operation)),
           .arity = static_cast<std::uint32_t>(parts.size() - 1),
           .control = tree_[operation].marked,
           .type = types::freeze(store_, read_block_annotation(scope_, parts, none, none))});
    }
    return effect;
  }

  void freeze_declaration(syntax::NodeId node, Declarations& own) {
    current_ = node;
    store_.clear();
    expanding_.clear();
    try {
      if (tree_[node].kind == syntax::Kind::effect_declaration) {
        own.effects.push_back(freeze_effect(node));
      } else if (!too_large_) {
        own.type_names.push_back({std::string(name_of(node)), types::freeze(store_, expand(node))});
      }
    } catch (const types::TooLarge&) {
      too_large_ = true;
      scope_.errors.push_back({&errors::type_too_large, tree_.child(node, 0),
                               fmt::format("`{}` is too large a type", name_of(node)),
                               "make it of fewer or shallower parts"});
    }
    for (AnnotationError& error : std::exchange(scope_.errors, {})) {
      diagnostics_.push_back(diagnose(*error.code, tree_, error.node, std::move(error.message), "",
                                      std::move(error.hint)));
      if (!error.fix.empty()) {
        diagnostics_.back().fixes.push_back({std::move(error.fix)});
      }
    }
  }

  const syntax::Tree& tree_;
  Declarations& declarations_;
  std::vector<Diagnostic>& diagnostics_;
  types::Store store_;
  AnnotationScope scope_;
  std::map<std::string_view, syntax::NodeId> own_;
  std::map<std::string_view, std::string> labels_;
  std::map<std::string_view, Type> expanding_;
  syntax::NodeId current_;
  bool too_large_ = false;
};

} // namespace

void declare(const syntax::Tree& tree, Declarations& declarations,
             std::vector<Diagnostic>& diagnostics) {
  Declarer(tree, declarations, diagnostics).run();
}

void inherit(Declarations& declarations, const Declarations& inherited) {
  for (const Effect& effect : inherited.effects) {
    std::erase_if(declarations.effects,
                  [&](const Effect& known) { return known.label == effect.label; });
    declarations.effects.push_back(effect);
  }
  for (const TypeName& name : inherited.type_names) {
    std::erase_if(declarations.type_names,
                  [&](const TypeName& known) { return known.name == name.name; });
    declarations.type_names.push_back(name);
  }
}

// An effect's qualified name is one more name for its capability's type.
void qualify(Declarations& declarations, std::string_view binding, const Declarations& module) {
  Declarations qualified;
  for (const Effect& effect : module.effects) {
    qualified.type_names.push_back(
        {fmt::format("{}.{}", binding, effect.name),
         {.nodes = {{.form = types::Form::capability, .label = effect.label}}}});
  }
  for (const auto& [name, type] : module.type_names) {
    if (!name.contains('.')) {
      qualified.type_names.push_back({fmt::format("{}.{}", binding, name), type});
    }
  }
  inherit(declarations, qualified);
}

const Effect* effect_named(const Declarations& declarations, std::string_view name) {
  if (const TypeName* qualified = name.contains('.') ? type_named(declarations, name) : nullptr) {
    return effect_labelled(declarations, qualified->type.nodes.front().label);
  }
  const auto latest_first = std::views::reverse(declarations.effects);
  const auto found = std::ranges::find(latest_first, unqualified(name), &Effect::name);
  return found == latest_first.end() ? nullptr : &*found;
}

const Effect* effect_labelled(const Declarations& declarations, std::string_view label) {
  const auto found = std::ranges::find(declarations.effects, label, &Effect::label);
  return found == declarations.effects.end() ? nullptr : &*found;
}

const Operation* operation_named(const Effect& effect, std::string_view name) {
  const auto found = std::ranges::find(effect.operations, name, &Operation::name);
  return found == effect.operations.end() ? nullptr : &*found;
}

Type declared_type(const Declarations& declarations, std::string_view name, types::Store& store,
                   types::Level level) {
  const TypeName* found = type_named(declarations, name);
  if (found == nullptr) {
    found = type_named(declarations, unqualified(name));
  }
  if (found != nullptr) {
    return types::Thawer(store, found->type, level).take();
  }
  const Effect* effect = effect_named(declarations, name);
  return effect == nullptr ? Type{} : store.make(types::Form::capability, {}, {}, effect->label);
}

std::vector<std::string_view> declared_names(const Declarations& declarations) {
  std::vector<std::string_view> names;
  for (const TypeName& name : declarations.type_names) {
    names.emplace_back(name.name);
  }
  for (const Effect& effect : declarations.effects) {
    names.emplace_back(effect.name);
  }
  return names;
}

} // namespace leat::check
