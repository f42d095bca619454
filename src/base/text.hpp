// Small operations on UTF-8 text. A byte that is not UTF-8 counts as one character.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leat {

std::size_t character_count(std::string_view text);

/// How many terminal cells the text fills.
std::size_t display_width(std::string_view text);

/// Text that is safe on a terminal: control characters and stray bytes are written as escapes.
std::string escape_controls(std::string_view text);

/// The start of some data, escaped, and marked where it is cut: all that a message may quote.
std::string excerpt(std::string_view text, std::size_t most_characters = 60);

/// The candidate that `name` is most likely a misspelling of, if any is near enough.
std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> candidates);

/// The shortest exact spelling of a finite number, always with a point or an exponent.
std::string float_text(double number);

} // namespace leat
