#include "syntax/formatter.hpp"

#include "syntax/layout.hpp"
#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>

namespace leat::syntax {
namespace {

constexpr std::size_t indent_width = 2;

class Printer {
public:
  std::string run(std::span<const LayoutItem> items) {
    auto code = items.begin();
    for (auto item = items.begin(); item != items.end(); ++item) {
      code =
          std::find_if_not(std::max(code, item), items.end(), std::mem_fn(&LayoutItem::is_comment));
      if (item != items.begin()) {
        write_gap(*(item - 1), *item, code == items.end() ? nullptr : &*code);
      }
      write(*item);
    }
    return items.empty() ? "" : std::move(output_) + '\n';
  }

private:
  /// A comment is indented like `code`, the next item that is not one.
  void write_gap(const LayoutItem& previous, const LayoutItem& item, const LayoutItem* code) {
    if (item.line_ends == 0 && !item.continued) {
      const Gap gap = item.is_comment() ? Gap::space : std::max(previous.after, item.before);
      output_ += gap == Gap::space || (gap == Gap::as_written && !item.touches) ? " " : "";
      return;
    }
    const bool at_edge = previous.opens || previous.is_punctuation("|") || item.closes;
    if (item.line_ends == 0) {
      output_ += " \\";
    }
    output_ += item.line_ends > 1 && !at_edge ? "\n\n" : "\n";
    const std::size_t inside = openers_.empty() ? 0 : openers_.back() + 1;
    if (item.closes) {
      indent_ = openers_.back();
    } else {
      const bool aligned = code == nullptr || code->leads || code->closes ||
                           (code->kind == TokenKind::keyword && code->text.starts_with("els"));
      indent_ = aligned ? inside : inside + 1;
    }
    output_.append(indent_ * indent_width, ' ');
  }

  void write(const LayoutItem& item) {
    if (item.is_comment()) {
      output_ += item.text.substr(0, item.text.find_last_not_of(" \t\r") + 1);
    } else {
      // Dropping one of two carriage returns would leave a line end that reads differently.
      output_ += item.text.contains("\r\r") ? item.text : with_plain_line_ends(item.text);
    }
    if (item.closes) {
      indent_ = openers_.back();
      openers_.pop_back();
    }
    if (item.opens) {
      openers_.push_back(indent_);
    }
  }

  std::string output_;
  /// The level of this line, and of the line of each bracket that is open.
  std::size_t indent_ = 0;
  std::vector<std::size_t> openers_;
};

} // namespace

bool same_tree(const Tree& left, const Tree& right) {
  const auto same_node = [](const Node& one, const Node& other) {
    return one.kind == other.kind && one.marked == other.marked && one.text == other.text &&
           one.child_count == other.child_count;
  };
  return left.child_ids == right.child_ids &&
         std::ranges::equal(left.nodes, right.nodes, same_node);
}

std::expected<std::string, std::vector<Diagnostic>> format(const SourcePtr& file) {
  Tree tree = parse(file);
  if (!tree.diagnostics.empty()) {
    return std::unexpected(std::move(tree.diagnostics));
  }
  std::string text = Printer().run(lay_out(tree));
  const Tree after = parse(std::make_shared<SourceFile>(file->name(), text));
  if (!after.diagnostics.empty() || !same_tree(tree, after) ||
      after.comments.size() != tree.comments.size()) {
    return std::unexpected(std::vector<Diagnostic>{
        {.message = file->name() + " is left as it is: formatting would change its meaning",
         .hint =
             "this is a fault in leat; quoting each word that ends in `{`, `&` or `:` avoids it"}});
  }
  return text;
}

} // namespace leat::syntax
