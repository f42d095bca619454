// Writes any text so that the parser reads back exactly that text.
#pragma once

#include <string>
#include <string_view>

namespace leat::repl {

/// For a place inside that quote, which stays open, or for a bare word if the quote is 0.
std::string spell_text(std::string_view text, char quote);

/// For a place between the brackets of an index.
std::string spell_key(std::string_view key);

} // namespace leat::repl
