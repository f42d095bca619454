// Source files, and ranges within them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace leat {

/// A half-open range of byte offsets in one file.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const Span&) const = default;
};

/// Counted from 1. The column counts characters.
struct LineColumn {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// Immutable text under the name that messages call it by.
class SourceFile {
public:
  SourceFile(std::string name, std::string text);

  const std::string& name() const { return name_; }

  const std::string& text() const { return text_; }

  std::string_view text(Span span) const;
  LineColumn position(std::uint32_t offset) const;
  std::uint32_t line_at(std::uint32_t offset) const;
  std::uint32_t line_count() const;

  /// The range of a line, counted from 1, without its line end or a byte-order mark.
  Span line_span(std::uint32_t line) const;

private:
  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

using SourcePtr = std::shared_ptr<const SourceFile>;

/// A range that keeps its file alive. Without a file it names no place.
struct Location {
  SourcePtr file;
  Span span;

  /// Counted from 1, or 0 without a file.
  std::uint32_t line() const;
};

} // namespace leat
