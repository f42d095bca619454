// Writes a scheme in the notation of annotations, with kinds and cycles in a `where` clause.
#include "base/text.hpp"
#include "types/scheme.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace leat::types {
namespace {

/// A shared graph can unfold into an enormous text, and nobody reads past this.
constexpr std::size_t longest_type_text = 2'000;
constexpr std::size_t deepest_type_text = 40;

std::string label_text(std::string_view label) {
  const auto is_plain = [](char letter) {
    return letter == '_' || letter == '-' || letter == '.' || (letter >= '0' && letter <= '9') ||
           (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
  };
  if (!label.empty() && std::ranges::all_of(label, is_plain)) {
    return std::string(label);
  }
  return fmt::format("'{}'", excerpt(label));
}

class SchemePrinter {
public:
  explicit SchemePrinter(const Scheme& scheme)
      : scheme_(scheme), nodes_(scheme.nodes), mentions_(nodes_.size()), open_(nodes_.size()) {
    for (const SchemeNode& node : nodes_) {
      for (const std::uint32_t part : node.parts) {
        ++mentions_[part];
      }
    }
  }

  std::string print() {
    std::string text = type(0);
    for (std::size_t at = 0; at < clauses_.size(); ++at) {
      text += at == 0 ? " where " : ", ";
      text += clauses_[at];
    }
    return text;
  }

private:
  /// Weak variables start with `_`.
  const std::string& name(std::uint32_t node) {
    const auto [entry, added] = names_.try_emplace(node);
    if (added) {
      const std::size_t number = names_.size() - 1;
      entry->second = nodes_[node].weak ? "_" : "";
      entry->second += static_cast<char>('a' + (number % 26));
      entry->second += number < 26 ? "" : std::to_string(number / 26);
    }
    return entry->second;
  }

  std::string variable(std::uint32_t node) {
    const std::string kind = kind_name(nodes_[node].kind);
    if (!names_.contains(node) && !kind.empty()) {
      clauses_.push_back(fmt::format("{}: {}", name(node), kind));
    }
    return name(node);
  }

  std::string type(std::uint32_t node) {
    node = scheme_.past_zeros(node);
    if (nodes_[node].form == Form::variable) {
      return variable(node);
    }
    if (open_[node] || names_.contains(node)) {
      return name(node);
    }
    if (written_ > longest_type_text || depth_ > deepest_type_text) {
      return "…";
    }
    written_ += 6;
    open_[node] = true;
    ++depth_;
    std::string text = structure(node);
    --depth_;
    open_[node] = false;
    if (!names_.contains(node)) {
      return text;
    }
    clauses_.push_back(fmt::format("{} = {}", name(node), text));
    return name(node);
  }

  std::string structure(std::uint32_t node) {
    const SchemeNode& frozen = nodes_[node];
    switch (frozen.form) {
    case Form::unit:
      return "Unit";
    case Form::boolean:
      return "Bool";
    case Form::integer:
      return "Int";
    case Form::floating:
      return "Float";
    case Form::string:
      return "String";
    case Form::bytes:
      return "Bytes";
    case Form::list:
      return fmt::format("[{}]", type(frozen.parts[0]));
    case Form::record:
      return record(frozen.parts[0]);
    case Form::variant:
      return variant(frozen.parts[0]);
    case Form::function:
    case Form::thunk:
      return fmt::format("{{{}}}", block(node));
    case Form::handle:
      return applied("Handle", frozen.parts[0]);
    case Form::capability:
      return frozen.label.substr(0, frozen.label.find('#'));
    default:
      return "…";
    }
  }

  std::string applied(std::string_view constructor, std::uint32_t argument) {
    const std::string text = type(argument);
    const bool nested = text.starts_with("Map ") || text.starts_with("Handle ");
    return nested ? fmt::format("{} ({})", constructor, text)
                  : fmt::format("{} {}", constructor, text);
  }

  /// The fields that may be there, and the tail.
  std::pair<std::vector<const SchemeNode*>, std::uint32_t> flatten(std::uint32_t row) {
    std::vector<const SchemeNode*> fields;
    for (; nodes_[row].form == Form::field; row = nodes_[row].parts[2]) {
      if (nodes_[nodes_[row].parts[0]].form != Form::absent) {
        fields.push_back(&nodes_[row]);
      }
    }
    return {fields, row};
  }

  std::string open_tail(std::uint32_t tail) {
    return mentions_[tail] > 1 ? "..." + name(tail) : "...";
  }

  std::string record(std::uint32_t row) {
    auto [fields, tail] = flatten(row);
    std::string map;
    if (nodes_[tail].form == Form::map_tail) {
      const SchemeNode& element = nodes_[nodes_[tail].parts[0]];
      std::erase_if(fields, [&](const SchemeNode* field) {
        const SchemeNode& own = nodes_[field->parts[1]];
        return &own == &element || (own.form != Form::variable && own == element);
      });
      map = applied("Map", nodes_[tail].parts[0]);
    }
    std::string text;
    for (const SchemeNode* field : fields) {
      if (written_ > longest_type_text) {
        return fmt::format("[{}…]", text);
      }
      written_ += field->label.size() + 4;
      const bool optional = nodes_[field->parts[0]].form == Form::variable;
      text += fmt::format("{}{}: {}, ", label_text(field->label), optional ? "?" : "",
                          type(field->parts[1]));
    }
    if (!map.empty()) {
      return text.empty() ? map : fmt::format("[{}...{}]", text, map);
    }
    if (nodes_[tail].form == Form::variable) {
      return fmt::format("[{}{}]", text, open_tail(tail));
    }
    return text.empty() ? "[:]" : fmt::format("[{}]", text.substr(0, text.size() - 2));
  }

  std::string variant(std::uint32_t row) {
    const auto [tags, tail] = flatten(row);
    std::string text;
    for (const SchemeNode* tag : tags) {
      if (written_ > longest_type_text) {
        return fmt::format("<{} | …>", text);
      }
      written_ += tag->label.size() + 4;
      text += fmt::format("{}`{}", text.empty() ? "" : " | ", tag->label);
      if (nodes_[tag->parts[1]].form != Form::unit) {
        text += " " + type(tag->parts[1]);
      }
    }
    if (nodes_[tail].form == Form::variable) {
      text += (text.empty() ? "" : " | ") + open_tail(tail);
    }
    return fmt::format("<{}>", text);
  }

  /// A mode says nothing if it is `none`, or a variable that is tied to no other.
  bool is_quiet(std::uint32_t mode) const {
    return nodes_[mode].form == Form::mode_none ||
           (nodes_[mode].form == Form::variable && mentions_[mode] == 1);
  }

  std::string mode(std::uint32_t node) {
    if (nodes_[node].form == Form::variable) {
      return name(node);
    }
    return nodes_[node].form == Form::mode_bytes ? "bytes" : "none";
  }

  std::string block(std::uint32_t node) {
    std::string text;
    for (std::size_t arrows = 0;; ++arrows) {
      const Parts& parts = nodes_[node].parts;
      const bool takes_argument = nodes_[node].form == Form::function;
      if (takes_argument) {
        text += type(parts[0]) + " -> ";
      }
      const std::uint32_t input = parts[parts.size() - 3];
      const std::uint32_t output = parts[parts.size() - 2];
      node = parts.back();
      if (!is_quiet(input) || !is_quiet(output)) {
        text += "F[" + mode(input);
        text += "," + mode(output) + "] ";
        break;
      }
      if (!takes_argument || nodes_[node].form != Form::function || arrows > deepest_type_text) {
        break;
      }
    }
    return text + type(node);
  }

  const Scheme& scheme_;
  const std::vector<SchemeNode>& nodes_;
  std::vector<std::uint32_t> mentions_;
  std::vector<bool> open_;
  std::map<std::uint32_t, std::string> names_;
  std::vector<std::string> clauses_;
  std::size_t written_ = 0;
  std::size_t depth_ = 0;
};

} // namespace

std::string print(const Scheme& scheme) {
  return scheme.nodes.empty() ? "Unit" : SchemePrinter(scheme).print();
}

} // namespace leat::types
