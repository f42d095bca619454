// The limits that every format shares.
#pragma once

#include <cstddef>

namespace leat::codec {

/// How many lists and records a document may nest, coming in or going out.
inline constexpr std::size_t deepest_nesting = 1000;

/// The most bytes that are held as one text: a line, a cell, a string or a value's display.
inline constexpr std::size_t longest_text = std::size_t{1} << 30U;

} // namespace leat::codec
