#include "wire/source_excerpt.hpp"

#include "wire/frame.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace leat::wire {

SourceExcerpt excerpt_of(const SourceFile& file, std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (!merged.empty() && span.begin <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, span.end);
    } else {
      merged.push_back(span);
    }
  }
  SourceExcerpt excerpt{.name = file.name()};
  for (const Span span : merged) {
    excerpt.pieces.push_back(
        {span.begin, file.position(span.begin).line, std::string(file.text(span))});
  }
  return excerpt;
}

Span whole_lines(const SourceFile& file, Span span) {
  const std::size_t line_end = file.text().find('\n', span.end);
  const std::size_t end = line_end == std::string::npos ? file.text().size() : line_end + 1;
  return {std::min(span.begin, file.line_span(file.position(span.begin).line).begin),
          static_cast<std::uint32_t>(end)};
}

SourcePtr stand_in_for(const SourceExcerpt& excerpt, std::size_t& allowance) {
  std::string text;
  std::size_t line = 1;
  for (const SourcePiece& piece : excerpt.pieces) {
    if (piece.line < line || piece.offset < text.size() + (piece.line - line)) {
      throw Malformed("source text out of order");
    }
    if (piece.offset + piece.text.size() > allowance) {
      throw Malformed("more than 64 MiB of source text");
    }
    const std::size_t line_ends = piece.line - line;
    text.append(piece.offset - text.size() - line_ends, ' ');
    text.append(line_ends, '\n');
    text += piece.text;
    line = piece.line + static_cast<std::size_t>(std::ranges::count(piece.text, '\n'));
  }
  allowance -= text.size();
  return std::make_shared<const SourceFile>(excerpt.name, std::move(text));
}

} // namespace leat::wire
