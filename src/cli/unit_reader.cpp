#include "cli/unit_reader.hpp"

#include "syntax/parser.hpp"
#include "syntax/skimmer.hpp"

#include <algorithm>
#include <utility>

namespace leat::cli {
namespace {

/// Up to this size a unit is parsed again after every line. A longer one is skimmed for its end.
constexpr std::size_t longest_unskimmed = 2'048;

bool ends_with_operator(std::string_view lines) {
  const std::size_t last = lines.find_last_not_of(" \t\r\n");
  return last != std::string_view::npos && std::string_view("|&?\\").contains(lines[last]);
}

/// The first line end from `end` on where a unit may be complete, or else the last one.
std::size_t likely_end(std::string_view text, std::size_t end) {
  const std::string_view lines = text.substr(0, std::max(end, text.rfind('\n') + 1));
  syntax::Skimmer skimmer(lines, 0);
  while (skimmer.step()) {
    const std::string_view passed = lines.substr(0, skimmer.position());
    if (passed.size() >= end && passed.ends_with('\n') && skimmer.open().empty() &&
        !ends_with_operator(passed)) {
      return passed.size();
    }
  }
  const std::size_t line_end = lines.find('\n', std::max<std::size_t>(skimmer.position(), end - 1));
  return line_end == std::string_view::npos ? lines.size() : line_end + 1;
}

/// Whether the statement that was open at an offset ends before the last line. A bracket that is
/// only text, as in `echo a[`, misleads the skimmer so.
bool ends_early(const syntax::Tree& tree, std::size_t offset) {
  const std::string_view text = tree.file->text();
  for (const syntax::TopStatement& statement : tree.top_statements) {
    const std::uint32_t end = tree[statement.root].span.end;
    if (statement.damaged || end >= offset) {
      return !statement.damaged && text.find('\n', end) < text.size() - 1;
    }
  }
  return false;
}

} // namespace

SourcePtr UnitReader::next() {
  SourcePtr unit;
  std::size_t end = 0;
  std::size_t skimmed_from = 0;
  bool may_skim = true;
  for (std::size_t open = 0; pass_line(end); open = end) {
    if (may_skim && open > longest_unskimmed) {
      skimmed_from = skimmed_from == 0 ? open : skimmed_from;
      end = likely_end(pending(), end);
    }
    unit = std::make_shared<SourceFile>("<input>", std::string(pending().substr(0, end)));
    const syntax::Tree tree = syntax::parse(unit);
    if (may_skim && skimmed_from != 0 && ends_early(tree, skimmed_from)) {
      may_skim = false;
      end = skimmed_from;
    } else if (!tree.incomplete) {
      break;
    }
  }
  taken_ += end;
  return unit;
}

bool UnitReader::pass_line(std::size_t& end) {
  std::size_t searched = end;
  std::size_t line_end = 0;
  while ((line_end = pending().find('\n', searched)) == std::string_view::npos) {
    searched = pending().size();
    buffer_.erase(0, std::exchange(taken_, 0));
    const std::string_view more = input_.next();
    if (more.empty()) {
      return std::exchange(end, searched) < searched;
    }
    buffer_ += more;
  }
  end = line_end + 1;
  return true;
}

} // namespace leat::cli
