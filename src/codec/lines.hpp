// Lines, and texts that end in NUL. They may hold any bytes.
#pragma once

#include "base/text.hpp"
#include "codec/limits.hpp"
#include "codec/source.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace leat::codec {

/// Calls `take` with each text that `terminator` ends, as soon as it has come. The last needs none.
/// Where the terminator is LF, a CR before it goes too, as does a byte-order mark at the start.
template <typename Take>
void read_terminated(Source& source, const Origin& origin, char terminator, Take take) {
  PieceReader reader;
  std::string started;
  std::size_t line = 1;
  const auto give = [&](std::string_view text) {
    if (line == 1 && terminator == '\n' && text.starts_with(byte_order_mark)) {
      text.remove_prefix(byte_order_mark.size());
    }
    take(text, line++);
  };
  for (std::string_view rest = reader.next(source); !rest.empty(); rest = reader.next(source)) {
    for (std::size_t end = rest.find(terminator); end != std::string_view::npos;
         end = rest.find(terminator)) {
      std::string_view text(rest.data(), end);
      rest.remove_prefix(end + 1);
      if (!started.empty()) {
        text = started.append(text);
      }
      if (terminator == '\n' && text.ends_with('\r')) {
        text.remove_suffix(1);
      }
      give(text);
      started.clear();
    }
    if (started.size() + rest.size() > longest_text) {
      throw origin.too_long(line);
    }
    started += rest;
  }
  if (!started.empty() && (line > 1 || started != byte_order_mark)) {
    give(started);
  }
}

} // namespace leat::codec
