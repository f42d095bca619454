#include "lsp/draft.hpp"

#include "syntax/parser.hpp"
#include "syntax/skimmer.hpp"
#include "syntax/spelling.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace leat::lsp {
namespace {

constexpr std::size_t most_closers = 8;

bool continues_name(char character) {
  return syntax::starts_name(character) || syntax::is_digit(character) || character == '-';
}

/// What closes each quote and bracket that the text leaves open, innermost first.
std::string missing_closers(std::string_view text) {
  constexpr std::string_view pairs = "{}[]()\"\"";
  syntax::Skimmer skimmer(text, 0);
  while (skimmer.step()) {
  }
  std::string closers;
  for (const std::uint32_t opener : skimmer.open()) {
    const std::size_t pair = pairs.find(text[opener]);
    closers.insert(closers.begin(), pair == std::string_view::npos ? '\'' : pairs[pair + 1]);
  }
  return closers;
}

/// What may follow the placeholder, from the least change to the greatest.
std::vector<std::string> possible_endings(const std::string& closers, std::string_view after) {
  const std::string_view later_lines = after.substr(std::min(after.find('\n'), after.size()));
  std::vector<std::string> endings;
  for (const std::string_view kept : {after, later_lines}) {
    for (std::size_t count = 0; count <= std::min(closers.size(), most_closers); ++count) {
      // Besides its brackets, a name may lack a condition's block, a clause's body or a `let`'s
      // value.
      for (const std::string_view rest :
           {"", " { }", "() => ()", " = ()", " as h { }", ": x] = ()"}) {
        endings.push_back(closers.substr(0, count).append(rest).append(kept));
      }
    }
  }
  endings.push_back(closers);
  endings.push_back("() => ()" + closers);
  endings.push_back(std::string(after) + "\n" + closers);
  return endings;
}

/// The offset's line and the statements that touch it. An indented line also belongs to a damaged
/// statement above it, which may have been left open.
Span region_around(const syntax::Tree& tree, std::uint32_t offset) {
  const Span line = tree.file->line_span(tree.file->line_at(offset));
  const bool is_indented = syntax::is_blank(tree.file->text()[line.begin]);
  Span region{std::min(line.begin, offset), std::max(line.end, offset)};
  Span damage_above = region;
  for (const syntax::TopStatement& statement : tree.top_statements) {
    const Span span = tree[statement.root].span;
    if (span.begin > line.end) {
      break;
    }
    damage_above = statement.damaged && is_indented ? span : region;
    if (span.end >= line.begin) {
      region = {std::min(region.begin, span.begin), std::max(region.end, span.end)};
    }
  }
  return {std::min(region.begin, damage_above.begin), region.end};
}

} // namespace

Span name_before(std::string_view text, std::uint32_t offset) {
  std::uint32_t begin = offset;
  while (begin > 0 && continues_name(text[begin - 1])) {
    --begin;
  }
  while (begin < offset && !syntax::starts_name(text[begin])) {
    ++begin;
  }
  return {begin, offset};
}

std::optional<std::string> make_draft(const syntax::Tree& tree, Span name) {
  const SourceFile& file = *tree.file;
  const std::string_view text = file.text();
  while (name.end < text.size() && continues_name(text[name.end])) {
    ++name.end;
  }
  // Only the statement at the cursor is tried out, so that a long file costs no more.
  const Span region = region_around(tree, name.begin);
  const std::string before = std::string(file.text({region.begin, name.begin})).append(placeholder);
  for (const std::string& ending :
       possible_endings(missing_closers(before), file.text({name.end, region.end}))) {
    const syntax::Tree trial = syntax::parse(std::make_shared<SourceFile>("", before + ending));
    if (find_placeholder(trial)) {
      return std::string(text.substr(0, region.begin))
          .append(trial.file->text())
          .append(text.substr(region.end));
    }
  }
  return std::nullopt;
}

syntax::NodeId find_placeholder(const syntax::Tree& tree) {
  const auto node = std::ranges::find_if(
      tree.nodes, [](const syntax::Node& each) { return each.text.contains(placeholder); });
  return node == tree.nodes.end() ? syntax::NodeId() : syntax::NodeId(node - tree.nodes.begin());
}

} // namespace leat::lsp
