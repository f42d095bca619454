// Small operations on UTF-8 text. A byte that is not UTF-8 counts as one character.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leat {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// How many bytes the first character takes, or 0 if the text is empty.
std::size_t character_size(std::string_view text);

/// The first `count` characters, or all of a shorter text.
std::string_view first_characters(std::string_view text, std::size_t count);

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

/// The shortest exact spelling of a finite number, always with its point: `3.0`, `1.0e+16`.
std::string float_text(double number);

} // namespace leat
