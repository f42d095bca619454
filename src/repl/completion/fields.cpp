#include "repl/completion/fields.hpp"

#include "base/text.hpp"
#include "repl/advice/outline.hpp"
#include "repl/completion/quoting.hpp"
#include "types/scheme.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

namespace leat::repl {
namespace {

using syntax::Kind;
using syntax::NodeId;

/// Some of the values that an expression takes.
using Samples = std::vector<Value>;

constexpr std::size_t most_samples = 200;

Samples elements_of(const Samples& lists) {
  Samples elements;
  for (const Value& list : lists) {
    if (list.is(ValueKind::list)) {
      const auto taken =
          list.items().first(std::min(list.items().size(), most_samples - elements.size()));
      elements.insert(elements.end(), taken.begin(), taken.end());
    }
  }
  return elements;
}

const Value* place_in(const Value& container, const syntax::Node& key) {
  if (container.is(ValueKind::record)) {
    return container.find(key.text);
  }
  if (!container.is(ValueKind::list) || key.kind != Kind::integer) {
    return nullptr;
  }
  std::ptrdiff_t position = 0;
  std::from_chars(key.text.data(), key.text.data() + key.text.size(), position);
  position += position < 0 ? std::ssize(container.items()) : 0;
  const bool is_inside = position >= 0 && position < std::ssize(container.items());
  return is_inside ? &container.items()[static_cast<std::size_t>(position)] : nullptr;
}

/// Follows names and indexes through a tree, back to the session's values.
class Sampler {
public:
  Sampler(const Surroundings& surroundings, const syntax::Tree& tree)
      : surroundings_(surroundings), tree_(tree), parents_(tree.nodes.size()) {
    for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
      for (const NodeId child : tree.children(NodeId(index))) {
        parents_[child.index] = NodeId(index);
      }
    }
  }

  Samples values_of(NodeId node) const {
    if (tree_[node].kind == Kind::variable) {
      return values_of_name(node);
    }
    Samples found;
    if (tree_[node].kind == Kind::defaulted) {
      found = values_of(tree_.child(node, 0));
    } else if (tree_[node].kind == Kind::index) {
      for (const Value& container : values_of(tree_.child(node, 0))) {
        if (const Value* place = place_in(container, tree_[tree_.child(node, 1)])) {
          found.push_back(*place);
        }
      }
    }
    return found;
  }

private:
  NodeId parent(NodeId node) const { return parents_[node.index]; }

  Samples values_of_name(NodeId variable) const {
    const std::string_view name = tree_[variable].text;
    for (NodeId outer = parent(variable); outer; outer = parent(outer)) {
      const auto parameters = tree_[outer].kind == Kind::block
                                  ? tree_.children(tree_.child(outer, 0))
                                  : std::span<const NodeId>();
      if (!parameters.empty() && tree_[parameters.back()].text == name) {
        return elements_of(lists_given_to(outer));
      }
    }
    const std::optional<Value> value = surroundings_.value_of(name);
    return value ? Samples{*value} : Samples{};
  }

  /// As in `for $list { … }`, `$list | { … }` and `$list | take 3 | map { … }`.
  Samples lists_given_to(NodeId block) const {
    NodeId stage = block;
    if (tree_[parent(block)].kind == Kind::call) {
      stage = parent(block);
      if (tree_[tree_.child(stage, 0)].text == "for") {
        return tree_.child(stage, 1) == block ? Samples{} : values_of(tree_.child(stage, 1));
      }
    }
    if (!parent(stage) || tree_[parent(stage)].kind != Kind::pipeline) {
      return {};
    }
    const auto stages = tree_.children(parent(stage));
    const auto own = std::ranges::find(stages, stage);
    const auto keeps = [&](NodeId between) { return keeps_elements(between); };
    if (own == stages.begin() || !std::all_of(stages.begin() + 1, own, keeps)) {
      return {};
    }
    return values_of(stages.front());
  }

  /// A builtin from a list of any type to a list of that type can only pick and order its elements.
  bool keeps_elements(NodeId stage) const {
    const NodeId head = tree_[stage].kind == Kind::call ? tree_.child(stage, 0) : stage;
    const program::BuiltinId builtin = surroundings_.builtins->find(tree_[head].text);
    const std::string_view type = builtin ? surroundings_.builtins->signature(builtin).type : "";
    return type.ends_with(" [a]") && (type.contains("[a] ->") || type.contains("[a:data] ->"));
  }

  const Surroundings& surroundings_;
  const syntax::Tree& tree_;
  std::vector<NodeId> parents_;
};

std::string glimpse(const Value& value) {
  constexpr std::size_t most_characters = 30;
  switch (value.kind()) {
  case ValueKind::boolean:
    return "Bool " + scalar_text(value);
  case ValueKind::integer:
  case ValueKind::wide_integer:
    return "Int " + excerpt(scalar_text(value), most_characters);
  case ValueKind::floating:
    return "Float " + excerpt(scalar_text(value), most_characters);
  case ValueKind::string:
    return fmt::format("String '{}'", excerpt(value.as_text(), most_characters));
  case ValueKind::list:
    return fmt::format("list of {}", value.items().size());
  case ValueKind::record:
    return fmt::format("record of {}", value.keys().size());
  case ValueKind::variant:
    return fmt::format("`{}", value.variant_tag().as_text());
  case ValueKind::unit:
    return "()";
  case ValueKind::bytes:
    return "Bytes";
  case ValueKind::closure:
  case ValueKind::partial:
    return "block";
  case ValueKind::capability:
    return "capability";
  case ValueKind::handle:
    break;
  }
  return "Handle";
}

/// In the data's own order.
std::vector<Candidate> keys_of(const Samples& samples) {
  std::vector<Candidate> candidates;
  std::unordered_set<std::string_view> seen;
  for (const Value& sample : samples) {
    for (std::size_t at = 0; sample.is(ValueKind::record) && at < sample.keys().size(); ++at) {
      const std::string_view key = sample.keys()[at].as_text();
      if (seen.insert(key).second) {
        candidates.push_back({std::string(key), spell_key(key), "]", glimpse(sample.values()[at])});
      }
    }
  }
  return candidates;
}

/// The type of one field of a record, if the scheme names it.
std::optional<std::string> field_type(types::Scheme scheme, std::string_view label) {
  if (scheme.nodes.empty() || scheme.nodes[0].form != types::Form::record) {
    return std::nullopt;
  }
  for (const types::SchemeNode* row = &scheme.nodes[scheme.nodes[0].parts[0]];
       row->form == types::Form::field; row = &scheme.nodes[row->parts[2]]) {
    if (row->label == label) {
      scheme.nodes[0] = scheme.nodes[row->parts[1]];
      return types::print(scheme);
    }
  }
  return std::nullopt;
}

} // namespace

std::vector<Candidate> fields_after(const Surroundings& surroundings, std::string_view text) {
  const syntax::Tree tree = parse_entry(std::string(text) + Outline(text).closers);
  for (std::size_t index = tree.nodes.size(); index-- > 0;) {
    const syntax::Node& node = tree[NodeId(index)];
    if (node.span.end == text.size() && (node.kind == Kind::variable || node.kind == Kind::index)) {
      return keys_of(Sampler(surroundings, tree).values_of(NodeId(index)));
    }
  }
  return {};
}

std::vector<Candidate> members_of(const Surroundings& surroundings, std::string_view name) {
  std::vector<Candidate> members = keys_of({surroundings.value_of(name).value_or(Value())});
  std::erase_if(members, [](const Candidate& member) { return member.text != member.label; });
  const auto binding = surroundings.environment.bindings.find(name);
  for (Candidate& member : members) {
    if (binding != surroundings.environment.bindings.end()) {
      member.detail = field_type(binding->second, member.label).value_or(member.detail);
    }
    member.label = fmt::format("{}.{}", name, member.label);
    member.text = member.label;
    member.ending = " ";
  }
  return members;
}

} // namespace leat::repl
