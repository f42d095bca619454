// Parts of a source file, from which another process builds a stand-in for it: a file with those
// parts at their own offsets and lines, and blanks everywhere else.
#pragma once

#include "base/source.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace leat::wire {

struct SourcePiece {
  std::uint32_t offset = 0;
  std::uint32_t line = 1;
  std::string text;
};

struct SourceExcerpt {
  std::string name;
  /// In order, and apart from one another.
  std::vector<SourcePiece> pieces;
};

/// How much stand-in text one message may ask for, since a short frame can name a far offset.
inline constexpr std::size_t stand_in_limit = std::size_t{64} << 20U;

SourceExcerpt excerpt_of(const SourceFile& file, std::vector<Span> spans);

/// The span, widened to all of its lines and their line ends.
Span whole_lines(const SourceFile& file, Span span);

/// Takes the file's size out of `allowance`. Throws `Malformed`.
SourcePtr stand_in_for(const SourceExcerpt& excerpt, std::size_t& allowance);

} // namespace leat::wire
