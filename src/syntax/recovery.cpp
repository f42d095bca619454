// Recovery: a statement that cannot be read becomes one error node and one diagnostic. Its end is
// found by its brackets if they balance, and otherwise by indentation.
#include "syntax/errors.hpp"
#include "syntax/grammar.hpp"
#include "syntax/skimmer.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace leat::syntax {
namespace {

constexpr std::size_t most_errors = 100;

/// Recovery may read the text this many times over, and a small text more often.
constexpr std::size_t most_readings = 16;
constexpr std::size_t free_reading = std::size_t{1} << 20U;

/// The first character that is not blank, or the line's end.
std::uint32_t first_on_line(const SourceFile& file, std::uint32_t line) {
  Span span = file.line_span(line);
  while (span.begin < span.end && is_blank(file.text()[span.begin])) {
    ++span.begin;
  }
  return span.begin;
}

std::uint32_t indentation(const SourceFile& file, std::uint32_t line) {
  return first_on_line(file, line) - file.line_span(line).begin;
}

/// Whether a line can only go on with the statement above, in leat or in another shell.
bool continues_statement(std::string_view line) {
  constexpr std::array words{"else", "elsif", "elif", "with", "then", "do", "done", "fi", "esac"};
  return std::string_view("|?&").contains(line.front()) || line == "{" ||
         std::ranges::find(words, leading_name(line)) != words.end();
}

/// The end of the lines after `offset` that hang from a statement on `first_line`.
std::uint32_t end_by_indentation(const SourceFile& file, std::uint32_t first_line,
                                 std::uint32_t offset) {
  const std::uint32_t margin = indentation(file, first_line);
  std::uint32_t last = file.line_at(offset);
  for (std::uint32_t line = last + 1; line <= file.line_count(); ++line) {
    const std::string_view text = file.text({first_on_line(file, line), file.line_span(line).end});
    if (text.empty() || text.starts_with('#')) {
      continue;
    }
    const std::uint32_t indent = indentation(file, line);
    const bool closes =
        std::string_view(")]}").contains(text.front()) && indentation(file, last) > margin;
    if (indent < margin || (indent == margin && !closes && !continues_statement(text))) {
      break;
    }
    last = line;
  }
  return std::max(offset, file.line_span(last).end);
}

} // namespace

Parser::Checkpoint Parser::checkpoint(Mark start) const {
  return {.mark = start,
          .nodes = tree_.nodes.size(),
          .child_ids = tree_.child_ids.size(),
          .decorations = decorations_.size(),
          .diagnostics = tree_.diagnostics.size(),
          .context = context_};
}

void Parser::recovering_statement() {
  const Checkpoint start = checkpoint(mark());
  try {
    statement();
    end_statement(start.mark);
  } catch (SyntaxError& error) {
    recover(start, error);
  }
}

/// Runs while the error is being handled, and throws it on if an outer statement must take it.
void Parser::recover(const Checkpoint& start, SyntaxError& error) {
  context_ = start.context;
  const bool at_top = context_.enclosure == Enclosure::file;
  gave_up_ = gave_up_ || tree_.diagnostics.size() >= most_errors ||
             reread_ > (most_readings * text_.size()) + free_reading;
  if (!at_top && (error.reaches_top || gave_up_)) {
    throw;
  }
  const bool stop = gave_up_ || (error.at_end && tokens_ != nullptr);
  const std::uint32_t end = stop ? text_.size() : find_damage_end(start, error);
  point_at_misaligned_block(start, error);
  reread_ += position_ - std::min(position_, end);
  rewind(start);
  tree_.incomplete = tree_.incomplete || error.at_end;
  tree_.diagnostics.push_back(std::move(error.diagnostic));
  if (gave_up_) {
    Diagnostic& last = tree_.diagnostics.back();
    last.message += "; after so many errors, the rest of the file is not read";
  }
  salvage_binding(start.mark, end);

  std::erase_if(comments_, [&](Span comment) { return comment.begin >= end; });
  if (tokens_ != nullptr) {
    std::erase_if(*tokens_, [&](const Token& token) { return token.span.end > end; });
  }
}

std::uint32_t Parser::find_damage_end(const Checkpoint& start, SyntaxError& error) {
  if (error.damage_end != 0) {
    return error.damage_end;
  }
  const std::uint32_t begin = start.mark.begin;
  const std::uint32_t culprit = error.diagnostic.labels.front().location.span.begin;
  const std::uint32_t line = file_->line_at(begin);
  const bool at_top = context_.enclosure == Enclosure::file;
  const bool owns_line = at_top || first_on_line(*file_, line) == begin;

  // A `let` that the statement ran into is the start of the next one.
  const std::uint32_t reach = is_keyword("let", culprit) ? std::min(culprit, token_end_) : culprit;
  Skimmer skimmer(text_, begin);
  const auto at_line_end = [&] {
    return skimmer.open().empty() && skimmer.position() >= std::max(reach, begin + 1) &&
           (skimmer.at_end() || at(skimmer.position()) == '\n');
  };
  while (!at_line_end() && skimmer.step()) {
  }
  const std::uint32_t stop = skimmer.position();
  if (at_line_end()) {
    return owns_line ? end_by_indentation(*file_, line, stop) : stop;
  }
  if (!at_top && skimmer.open().empty() && at(stop) == '}' && stop >= culprit) {
    return stop;
  }
  reread_ += stop - begin;
  if (!owns_line) {
    throw;
  }
  // The lines of a block must not run on their own because its first line was refused.
  const auto is_block = [&](std::uint32_t opener) { return opens_block(opener); };
  error.at_end =
      error.at_end || (skimmer.at_end() && std::ranges::any_of(skimmer.open(), is_block));

  // An error beyond the statement's own lines is only the echo of something left open in them.
  const std::uint32_t end = end_by_indentation(*file_, line, begin);
  Skimmer own_lines(text_.substr(0, end), begin);
  while (own_lines.step()) {
  }
  if (culprit >= own_lines.position() && !own_lines.open().empty()) {
    error.diagnostic = unclosed_error(file_, own_lines.open().back()).diagnostic;
  }
  return end;
}

/// When an inner block lacks its `}` it takes an outer one's, which its indentation gives away.
void Parser::point_at_misaligned_block(const Checkpoint& start, SyntaxError& error) const {
  if (!error.reaches_top || !error.at_end) {
    return;
  }
  for (std::size_t index = start.nodes; index < tree_.nodes.size(); ++index) {
    const Node& node = tree_[NodeId(index)];
    if (node.kind != Kind::block || at(node.span.begin) != '{') {
      continue;
    }
    const std::uint32_t closing_line = file_->line_at(node.span.end - 1);
    if (first_on_line(*file_, closing_line) == node.span.end - 1 &&
        indentation(*file_, closing_line) < indentation(*file_, file_->line_at(node.span.begin))) {
      error.diagnostic.labels.push_back({{file_, {node.span.begin, node.span.begin + 1}},
                                         "by the indentation, this one lacks its `}`"});
      return;
    }
  }
}

void Parser::rewind(const Checkpoint& start) {
  stack_.resize(start.mark.height);
  tree_.nodes.items.resize(start.nodes);

  tree_.child_ids.resize(start.child_ids);
  decorations_.resize(start.decorations);
  tree_.diagnostics.resize(start.diagnostics);
}

/// A damaged `let` still binds its names, so that their uses are not reported as well.
void Parser::salvage_binding(Mark start, std::uint32_t end) {
  const Checkpoint before = checkpoint(start);
  std::vector<Token>* const tokens = std::exchange(tokens_, nullptr);
  const std::size_t comment_count = comments_.size();
  position_ = start.begin;
  if (accept_keyword("let")) {
    try {
      skip_blanks();
      pattern();
    } catch (const SyntaxError&) {
      rewind(before);
    }
  }
  tokens_ = tokens;
  comments_.resize(comment_count);

  const bool binds = count_since(start) == 1 && position_ <= end;
  if (!binds) {
    rewind(before);
  }
  leaf(Kind::error, {binds ? position_ : start.begin, end});
  position_ = token_end_ = end;
  if (binds) {
    finish(Kind::let, start);
  }
}

} // namespace leat::syntax
