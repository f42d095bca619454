// Phrases that the checker's messages share.
#pragma once

#include "base/diagnostic.hpp"
#include "syntax/tree.hpp"
#include "types/store.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace leat::check {

inline constexpr std::string_view record_splice_hint =
    "a field is read as $r[name], not $r.name; !{str $r} writes the whole as JSON";

inline constexpr std::string_view joined_number_hint =
    "pieces that touch make text; arithmetic goes inside $[…], as in $[n + 1]";

/// The user's own words in backquotes, or "this" if they are too long to repeat.
std::string quoted(const syntax::Tree& tree, syntax::NodeId node);

/// The user's own words for use inside a suggestion, or `…` if they are too long.
std::string spelling(const syntax::Tree& tree, syntax::NodeId node);

/// "an Int", "a list of type [String]", "a number".
std::string a_type(types::Store& store, types::Type type);

/// "1 argument", "2 arguments".
std::string counted(std::size_t count, std::string_view noun);

/// "`a`, `b` and `c`", cut after the first few.
std::string listed(std::span<const std::string_view> names);

/// A diagnostic with one label.
Diagnostic diagnose(const ErrorCode& code, const syntax::Tree& tree, syntax::NodeId node,
                    std::string message, std::string label, std::string hint);

} // namespace leat::check
