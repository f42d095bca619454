#include "check/names.hpp"

#include "base/native_stack.hpp"
#include "check/local_edit.hpp"
#include "check/name_errors.hpp"
#include "program/program.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <ranges>
#include <string_view>

namespace leat::check {
namespace {

using syntax::Kind;
using SyntaxId = syntax::NodeId;

constexpr std::array<std::pair<std::string_view, program::Primitive>, 3> context_names{{
    {"ARGS", program::Primitive::arguments},
    {"ENV", program::Primitive::environment},
    {"SCRIPT", program::Primitive::script},
}};

/// Each suggestion searches every name in scope, so a file gets only so many.
constexpr std::size_t most_suggestions = 100;

constexpr std::uint32_t no_statement = UINT32_MAX;

struct ScopedName {
  SyntaxId pattern;
  /// The statement list that binds it, counted from the outermost.
  std::uint32_t list = 0;
  /// Its `let` in that list. A parameter has none.
  std::uint32_t statement = no_statement;
};

/// In both stacks the last is the one that a use means.
struct NameStacks {
  using allocator_type = std::pmr::polymorphic_allocator<>;

  explicit NameStacks(const allocator_type& memory) : bound(memory), upcoming(memory) {}

  std::pmr::vector<ScopedName> bound;
  std::pmr::vector<ScopedName> upcoming;
};

struct OpenList {
  std::vector<StatementNeeds> statements;
  std::uint32_t current = 0;
};

class Resolver {
public:
  Resolver(const syntax::Tree& tree, const program::BuiltinCatalog& builtins,
           const Environment* environment, const LocalEdit* edit)
      : tree_(tree), builtins_(builtins), environment_(environment), edit_(edit),
        read_(tree.nodes.size()) {
    names_.meanings.items.resize(tree.nodes.size());
    stacks_.reserve(2 * tree.top_statements.size());
  }

  Names resolve() {
    visit_statements(tree_.root);
    if (edit_ != nullptr) {
      edit_->carry_steps(names_);
    }
    return std::move(names_);
  }

private:
  void visit(SyntaxId node) {
    with_stack_room([&] { visit_by_kind(node); });
  }

  void visit_by_kind(SyntaxId node) {
    switch (tree_[node].kind) {
    case Kind::statements:
      visit_statements(node);
      break;
    case Kind::block:
      visit_under(tree_.child(node, 0), tree_.child(node, 1));
      break;
    case Kind::clause:
      visit_under(tree_.child(node, 1), tree_.child(node, 2));
      break;
    case Kind::handle:
      visit_under(tree_.child(node, 3), tree_.child(node, 0));
      visit_children(node, 1);
      break;
    case Kind::variable:
      resolve_variable(node);
      break;
    case Kind::command_name:
      if (!resolve_binding(node, true) && !resolve_builtin(node)) {
        name_program(node);
      }
      break;
    case Kind::dotted_name:
      if (!resolve_binding(tree_.child(node, 0), false)) {
        name_program(node);
      }
      break;
    case Kind::call:
      visit_children(node, 0);
      note_module(node);
      break;
    default:
      visit_children(node, 0);
    }
  }

  void visit_children(SyntaxId node, std::size_t first) {
    for (const SyntaxId child : tree_.children(node).subspan(first)) {
      visit(child);
    }
  }

  /// The pattern's names count as the body's own, so a `let` there may reuse them freely.
  void visit_under(SyntaxId pattern, SyntaxId body) {
    const std::size_t mark = in_scope_.size();
    bind_pattern(pattern, static_cast<std::uint32_t>(lists_.size()), no_statement);
    visit(body);
    unbind(mark);
  }

  void visit_statements(SyntaxId node) {
    const auto statements = tree_.children(node);
    const auto list = static_cast<std::uint32_t>(lists_.size());
    const std::size_t mark = in_scope_.size();
    const std::size_t first_shadow = shadows_.size();
    lists_.push_back({.statements = std::vector<StatementNeeds>(statements.size())});
    bool has_named_block = false;
    for (auto at = static_cast<std::uint32_t>(statements.size()); at-- > 0;) {
      if (const SyntaxId name = block_name(tree_, statements[at])) {
        stacks_[tree_[name].text].upcoming.push_back({name, list, at});
        lists_.back().statements[at].is_named_block = true;
        has_named_block = true;
      }
    }
    for (std::uint32_t at = 0; at < statements.size(); ++at) {
      lists_.back().current = at;
      visit_statement(statements[at], list, at);
    }
    if (has_named_block || node == tree_.root) {
      schedule_list(node);
    }
    report_unread_shadows(first_shadow);
    lists_.pop_back();
    unbind(mark);
  }

  void visit_statement(SyntaxId statement, std::uint32_t list, std::uint32_t position) {
    const auto visit_value = [&](SyntaxId value) {
      if (list == 0 && edit_ != nullptr && edit_->keeps(position)) {
        edit_->carry_names(position, names_, lists_.front().statements[position]);
      } else {
        visit(value);
      }
    };
    if (tree_[statement].kind != Kind::let) {
      visit_value(statement);
    } else if (const SyntaxId name = block_name(tree_, statement)) {
      stacks_[tree_[name].text].upcoming.pop_back();
      bind_pattern(name, list, position);
      visit_value(tree_.child(statement, 1));
    } else {
      visit_value(tree_.child(statement, 1));
      bind_pattern(tree_.child(statement, 0), list, position);
    }
  }

  void bind_pattern(SyntaxId pattern, std::uint32_t list, std::uint32_t statement) {
    std::vector<SyntaxId>& names = pattern_names_;
    names.clear();
    collect_names(tree_, pattern, names);
    for (const SyntaxId name : names) {
      std::pmr::vector<ScopedName>& bound = stacks_[tree_[name].text].bound;
      const ScopedName hidden = bound.empty() ? ScopedName{} : bound.back();
      const bool is_outer = hidden.pattern ? hidden.list < list : list > 0 && in_session(name);
      if (hidden.pattern && hidden.pattern >= names.front() && hidden.pattern < name) {
        report(repeated_name_error(tree_, name, hidden.pattern));
      } else if (is_outer && statement != no_statement) {
        shadows_.emplace_back(name, hidden.pattern);
      }
      bound.push_back({name, list, statement});
      in_scope_.push_back(&bound);
    }
  }

  void unbind(std::size_t mark) {
    for (; in_scope_.size() > mark; in_scope_.pop_back()) {
      in_scope_.back()->pop_back();
    }
  }

  bool in_session(SyntaxId name) const {
    return environment_ != nullptr && environment_->bindings.contains(tree_[name].text);
  }

  bool resolve_binding(SyntaxId use, bool look_ahead) {
    const auto found = stacks_.find(tree_[use].text);
    const bool is_known = found != stacks_.end();
    if (is_known && !found->second.bound.empty()) {
      refer(use, found->second.bound.back());
    } else if (in_session(use)) {
      names_.meanings[use] = {Sense::session};
    } else if (is_known && look_ahead && !found->second.upcoming.empty()) {
      refer(use, found->second.upcoming.back());
    }
    return names_.meanings[use].sense != Sense::none;
  }

  void refer(SyntaxId use, const ScopedName& name) {
    names_.meanings[use] = {Sense::binding, name.pattern.index};
    read_[name.pattern.index] = true;
    if (name.statement != no_statement) {
      OpenList& list = lists_[name.list];
      list.statements[list.current].needs.push_back(name.statement);
    }
  }

  bool resolve_builtin(SyntaxId use) {
    const program::BuiltinId builtin = builtins_.find(tree_[use].text);
    if (builtin) {
      names_.meanings[use] = {Sense::builtin, builtin.index};
    }
    return static_cast<bool>(builtin);
  }

  void name_program(SyntaxId name) {
    names_.meanings[name] = {Sense::program};
    if (tree_[name].text == "break" || tree_[name].text == "continue") {
      report(loop_exit_error(tree_, name));
      return;
    }
    names_.programs.push_back(name);
  }

  void resolve_variable(SyntaxId use) {
    const std::string_view name = tree_[use].text;
    if (name == "param") {
      names_.meanings[use] = {Sense::handler_parameter};
      return;
    }
    if (resolve_binding(use, true) || resolve_builtin(use)) {
      return;
    }
    for (const auto& [known, primitive] : context_names) {
      if (name == known) {
        names_.meanings[use] = {Sense::context, static_cast<std::uint32_t>(primitive)};
        return;
      }
    }
    if (names_.errors.size() >= most_suggestions) {
      report(unknown_name_error(tree_, use, builtins_, {}));
    } else if (const SyntaxId binding = let_out_of_scope(tree_, use)) {
      report(out_of_scope_error(tree_, use, binding));
    } else {
      report(unknown_name_error(tree_, use, builtins_, names_in_scope()));
    }
  }

  void note_module(SyntaxId call) {
    const auto words = tree_.children(call);
    const Meaning head = names_.meanings[words[0]];
    if (head.sense == Sense::builtin && words.size() == 2 && tree_[words[1]].kind == Kind::text &&
        builtins_.signature(program::BuiltinId(head.index)).lowering == program::Lowering::use) {
      names_.meanings[call] = {Sense::module,
                               static_cast<std::uint32_t>(names_.module_uses.size())};
      names_.module_uses.push_back(call);
    }
  }

  void schedule_list(SyntaxId node) {
    Schedule order = schedule(lists_.back().statements);
    const auto statements = tree_.children(node);
    for (const EarlyUse& early : order.early_uses) {
      lists_.back().current = early.user;
      report(early_use_error(tree_, statements[early.user],
                             block_name(tree_, statements[early.block]),
                             tree_.child(statements[early.binding], 0)));
    }
    names_.steps.emplace(node.index, std::move(order.steps));
  }

  void report(Diagnostic diagnostic) {
    names_.errors.push_back({lists_.front().current, std::move(diagnostic)});
  }

  void report_unread_shadows(std::size_t first) {
    for (const auto& [name, outer] : shadows_ | std::views::drop(first)) {
      if (!read_[name.index]) {
        report(unread_shadow_error(tree_, name, outer));
      }
    }
    shadows_.resize(first);
  }

  std::vector<std::string_view> names_in_scope() const {
    std::vector<std::string_view> names;
    for (const auto& [name, stacks] : stacks_) {
      if (!stacks.bound.empty() || !stacks.upcoming.empty()) {
        names.push_back(name);
      }
    }
    std::ranges::sort(names);
    if (environment_ != nullptr) {
      std::ranges::copy(std::views::keys(environment_->bindings), std::back_inserter(names));
    }
    std::ranges::copy(std::views::keys(context_names), std::back_inserter(names));
    std::ranges::copy(builtin_names(builtins_), std::back_inserter(names));
    return names;
  }

  const syntax::Tree& tree_;
  const program::BuiltinCatalog& builtins_;
  const Environment* environment_;
  const LocalEdit* edit_;
  Names names_;
  /// A name's stacks are tiny, and last as long as the walk.
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, NameStacks> stacks_{&memory_};
  /// The stack of each binding in scope, oldest first.
  std::vector<std::pmr::vector<ScopedName>*> in_scope_;
  std::vector<OpenList> lists_;
  /// Each `let` name in scope that hides an outer block's, with the one that it hides.
  std::vector<std::pair<SyntaxId, SyntaxId>> shadows_;
  std::vector<bool> read_;
  /// Kept between patterns only for its storage.
  std::vector<SyntaxId> pattern_names_;
};

} // namespace

Names resolve_names(const syntax::Tree& tree, const program::BuiltinCatalog& builtins,
                    const Environment* environment, const LocalEdit* edit) {
  return Resolver(tree, builtins, environment, edit).resolve();
}

std::vector<std::string_view> builtin_names(const program::BuiltinCatalog& builtins) {
  std::vector<std::string_view> names;
  names.reserve(builtins.size());
  for (std::size_t id = 0; id < builtins.size(); ++id) {
    names.push_back(builtins.signature(program::BuiltinId(id)).name);
  }
  return names;
}

syntax::NodeId block_name(const syntax::Tree& tree, syntax::NodeId statement) {
  if (tree[statement].kind != Kind::let || tree[tree.child(statement, 1)].kind != Kind::block) {
    return {};
  }
  SyntaxId pattern = tree.child(statement, 0);
  if (tree[pattern].kind == Kind::typed_pattern) {
    pattern = tree.child(pattern, 0);
  }
  return tree[pattern].kind == Kind::name_pattern ? pattern : SyntaxId{};
}

void collect_names(const syntax::Tree& tree, syntax::NodeId pattern,
                   std::vector<syntax::NodeId>& names) {
  if (tree[pattern].kind == Kind::name_pattern) {
    names.push_back(pattern);
  }
  for (const SyntaxId child : tree.children(pattern)) {
    collect_names(tree, child, names);
  }
}

} // namespace leat::check
