// The errors that resolving names can find, in words.
#pragma once

#include "base/diagnostic.hpp"
#include "program/builtin_signature.hpp"
#include "syntax/tree.hpp"

#include <span>
#include <string_view>

namespace leat::check {

/// `known` are the names that may have been meant.
Diagnostic unknown_name_error(const syntax::Tree& tree, syntax::NodeId use,
                              const program::BuiltinCatalog& builtins,
                              std::span<const std::string_view> known);

/// The name in the nearest `let` that binds an unknown name elsewhere: above it in a block that has
/// ended, or else below it.
syntax::NodeId let_out_of_scope(const syntax::Tree& tree, syntax::NodeId use);

Diagnostic out_of_scope_error(const syntax::Tree& tree, syntax::NodeId use, syntax::NodeId binding);

/// For `break` and `continue`.
Diagnostic loop_exit_error(const syntax::Tree& tree, syntax::NodeId word);

Diagnostic repeated_name_error(const syntax::Tree& tree, syntax::NodeId name, syntax::NodeId first);

/// `outer` is absent if an earlier unit bound it.
Diagnostic unread_shadow_error(const syntax::Tree& tree, syntax::NodeId name, syntax::NodeId outer);

Diagnostic early_use_error(const syntax::Tree& tree, syntax::NodeId user, syntax::NodeId block,
                           syntax::NodeId binding);

} // namespace leat::check
