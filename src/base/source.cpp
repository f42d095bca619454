#include "base/source.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace leat {

SourceFile::SourceFile(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  for (auto end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(end + 1));
  }
}

std::string_view SourceFile::text(Span span) const {
  const std::size_t begin = std::min<std::size_t>(span.begin, text_.size());
  return std::string_view(text_).substr(begin, std::max(span.begin, span.end) - span.begin);
}

std::uint32_t SourceFile::line_at(std::uint32_t offset) const {
  const auto next = std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset);
  return static_cast<std::uint32_t>(next - line_starts_.begin());
}

LineColumn SourceFile::position(std::uint32_t offset) const {
  const std::uint32_t line = line_at(offset);
  const std::size_t before = character_count(text({line_starts_[line - 1], offset}));
  return {.line = line, .column = static_cast<std::uint32_t>(before + 1)};
}

std::uint32_t SourceFile::line_count() const {
  return static_cast<std::uint32_t>(line_starts_.size());
}

Span SourceFile::line_span(std::uint32_t line) const {
  line = std::clamp(line, 1U, line_count());
  const std::uint32_t begin = line_starts_[line - 1];
  if (line == line_count()) {
    return {begin, static_cast<std::uint32_t>(text_.size())};
  }
  const std::uint32_t end = line_starts_[line] - 1;
  return {begin, end > begin && text_[end - 1] == '\r' ? end - 1 : end};
}

std::uint32_t Location::line() const {
  return file ? file->line_at(span.begin) : 0;
}

} // namespace leat
