// The places that a cursor can go to from where it is. Moving and deleting share them.
#pragma once

#include <cstddef>
#include <string_view>

namespace leat::repl {

using Motion = std::size_t (*)(std::string_view text, std::size_t from);

std::size_t line_start(std::string_view text, std::size_t from);
std::size_t line_end(std::string_view text, std::size_t from);

/// A word is a run of letters and digits.
std::size_t previous_word(std::string_view text, std::size_t from);
std::size_t next_word(std::string_view text, std::size_t from);

/// Back over spaces, then over everything else.
std::size_t previous_argument(std::string_view text, std::size_t from);

/// The same column of the neighbouring line, or `from` if there is no such line.
std::size_t line_above(std::string_view text, std::size_t from);
std::size_t line_below(std::string_view text, std::size_t from);

} // namespace leat::repl
