// The protocol's ways of naming a place: URIs, and lines with columns in UTF-16 code units.
#pragma once

#include "base/source.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leat::lsp {

/// Both count from 0.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};

/// Lines as an editor counts them, where a lone carriage return ends one too.
class LineMap {
public:
  /// The text must outlive the map.
  explicit LineMap(std::string_view text);

  /// A position past the end of its line, or of the text, means that end.
  std::uint32_t offset(Position position) const;

  /// Quickest for offsets that rise.
  Position position(std::uint32_t offset) const;

private:
  std::string_view text_;
  std::vector<std::uint32_t> starts_{0};
  /// The last answer, from which the next on a long line goes on.
  mutable std::uint32_t last_offset_ = 0;
  mutable Position last_position_;
};

/// Empty unless it is a `file:` URI.
std::string path_of_uri(std::string_view uri);

std::string uri_of_path(std::string_view path);

} // namespace leat::lsp
