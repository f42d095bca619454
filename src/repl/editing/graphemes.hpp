// Steps through text by what a reader sees as one character: a letter with its accents, an emoji
// with its joiners. A byte that is not UTF-8 stands alone.
#pragma once

#include <cstddef>
#include <string_view>

namespace leat::repl {

/// The end of the grapheme that starts at `offset`, or the text's size if none does.
std::size_t next_grapheme(std::string_view text, std::size_t offset);

/// The start of the grapheme that holds the byte before `offset`, or 0.
std::size_t previous_grapheme(std::string_view text, std::size_t offset);

} // namespace leat::repl
