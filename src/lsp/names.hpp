// What each name in a checked text means.
#pragma once

#include "lsp/analysis.hpp"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace leat::lsp {

/// One name as it is written, without a `$` or quotes.
struct Mention {
  Cursor at;
  Span span;
  std::string_view name;
  /// The `name_pattern`, or the label of the type, effect or operation, that it names. A builtin,
  /// a program and a field of plain data have none.
  Cursor definition;
};

/// None for a node that is no name, and two for a type such as `m.Net`.
std::vector<Mention> mentions_in(const Analysis& analysis, Cursor cursor);

/// The name under the offset of the main file, or just before it.
std::optional<Mention> mention_at(const Analysis& analysis, std::uint32_t offset);

/// Every mention of this spelling in a file.
std::vector<Mention> mentions_named(const Analysis& analysis, FileId file, std::string_view name);

/// The value whose member a label names: the `m` of `m.mean`, `$m[mean]` or `let [mean: f] = $m`.
Cursor owner_of(const Analysis& analysis, Cursor label);

/// The module that a value is, if its text shows that.
FileId module_behind(const Analysis& analysis, Cursor value);

/// The binding that a module's record holds under this name.
Cursor find_export(const Analysis& analysis, FileId module, std::string_view name);

/// The effect that a value is a capability of, or null.
const check::Effect* effect_of(const Analysis& analysis, Cursor value);

/// The label of the declaration that a type's or an effect's name means in a file.
Cursor find_declaration(const Analysis& analysis, FileId file, std::string_view dotted_name);

/// Whether other files can name the definition.
bool is_visible_to_importers(const Analysis& analysis, Cursor definition);

} // namespace leat::lsp
