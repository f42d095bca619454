#include "cli/unit_reader.hpp"

#include "shell/shell.hpp"
#include "syntax/parser.hpp"

#include <algorithm>
#include <utility>

namespace leat::cli {
namespace {

/// Up to this size a unit is parsed again after every line, and beyond it each time that it
/// doubles.
constexpr std::size_t longest_read_by_line = 2'048;

/// The end of the first line after `offset` on which a statement ends and no other goes on.
std::size_t first_break_after(const syntax::Tree& tree, std::size_t offset) {
  const std::string_view text = tree.file->text();
  std::size_t line_end = 0;
  for (const syntax::TopStatement& statement : tree.top_statements) {
    const Span span = tree[statement.root].span;
    if (line_end > offset && span.begin >= line_end) {
      return line_end;
    }
    if (span.end >= line_end) {
      line_end = std::min(text.find('\n', span.end), text.size() - 1) + 1;
    }
  }
  return line_end > offset ? line_end : text.size();
}

} // namespace

SourcePtr UnitReader::next() {
  SourcePtr unit;
  std::size_t end = 0;
  for (std::size_t open = 0; pass_line(end); open = end) {
    const std::size_t one_more_line = end;
    if (open > longest_read_by_line) {
      end = std::max(end, lines_at_hand(2 * open));
    }
    unit = source_up_to(end);
    const syntax::Tree tree = syntax::parse(unit);
    if (const std::size_t early = end > one_more_line ? first_break_after(tree, open) : end;
        early < end) {
      SourcePtr shorter = source_up_to(early);
      if (!syntax::parse(shorter).incomplete) {
        taken_ += early;
        return shorter;
      }
    }
    if (!tree.incomplete) {
      break;
    }
  }
  taken_ += end;
  return unit;
}

SourcePtr UnitReader::source_up_to(std::size_t end) const {
  return std::make_shared<SourceFile>("<input>", std::string(pending().substr(0, end)));
}

bool UnitReader::read_more() {
  buffer_.erase(0, std::exchange(taken_, 0));
  const std::string_view more = input_.next();
  buffer_ += more;
  return !more.empty();
}

bool UnitReader::pass_line(std::size_t& end) {
  std::size_t searched = end;
  std::size_t line_end = 0;
  while ((line_end = pending().find('\n', searched)) == std::string_view::npos) {
    searched = pending().size();
    if (!read_more()) {
      return std::exchange(end, searched) < searched;
    }
  }
  end = line_end + 1;
  return true;
}

std::size_t UnitReader::lines_at_hand(std::size_t most) {
  // A writer that had filled the pipe needs a moment to go on, and parsing would take longer.
  constexpr double moment_seconds = 0.001;
  while (pending().size() < most) {
    if (!input_.is_ready() && pending().size() >= shell::Output::capacity) {
      shell_.sleep(moment_seconds);
    }
    if (!input_.is_ready() || !read_more()) {
      break;
    }
  }
  return pending().substr(0, most).rfind('\n') + 1;
}

} // namespace leat::cli
