// A file's effects and type names, validated and frozen before any body is checked.
#pragma once

#include "check/environment.hpp"
#include "syntax/tree.hpp"
#include "types/store.hpp"

#include <string_view>
#include <vector>

namespace leat::check {

/// Adds the file's own declarations after those that it inherits, and reports their faults.
void declare(const syntax::Tree& tree, Declarations& declarations,
             std::vector<Diagnostic>& diagnostics);

/// Adds what is not there yet; what is there moves to the end, where it hides its namesakes.
void inherit(Declarations& declarations, const Declarations& inherited);

/// After `let m = use …`, makes `m.Net` mean the module's `Net`, whatever else has that name.
void qualify(Declarations& declarations, std::string_view binding, const Declarations& module);

/// Where `m` is no such binding, `m.Net` is `Net`: a module's declarations are its importer's too.
const Effect* effect_named(const Declarations& declarations, std::string_view name);
const Effect* effect_labelled(const Declarations& declarations, std::string_view label);
const Operation* operation_named(const Effect& effect, std::string_view name);

/// A fresh instance of a type name, or an effect's capability; absent if there is neither.
types::Type declared_type(const Declarations& declarations, std::string_view name,
                          types::Store& store, types::Level level);

std::vector<std::string_view> declared_names(const Declarations& declarations);

} // namespace leat::check
