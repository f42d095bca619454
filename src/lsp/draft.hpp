// Half-typed code, mended just enough to be checked.
#pragma once

#include "syntax/tree.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace leat::lsp {

/// Stands in a draft where the name is being typed.
inline constexpr std::string_view placeholder = "name_being_typed";

/// The part of a name that ends at the offset, which may be empty.
Span name_before(std::string_view text, std::uint32_t offset);

/// The tree's text with the placeholder for the name that starts at `name`, and with whatever
/// closers it takes for that statement to parse. Nothing if no name can stand there.
std::optional<std::string> make_draft(const syntax::Tree& tree, Span name);

/// The node that the placeholder became, if it is in the tree.
syntax::NodeId find_placeholder(const syntax::Tree& tree);

} // namespace leat::lsp
