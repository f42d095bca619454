// Every use of a name across files, and renaming, which is done whole or not at all.
#pragma once

#include "lsp/names.hpp"
#include "lsp/workspace.hpp"

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace leat::lsp {

/// The mention must have a definition. The result is ordered by file and position.
std::vector<Location> find_references(Workspace& workspace, const Analysis& analysis,
                                      const Mention& mention, bool with_definition);

/// The places to write the new name, or why it cannot be shown that they are all and that the
/// program would mean the same.
std::expected<std::vector<Location>, std::string> plan_rename(Workspace& workspace,
                                                              const Analysis& analysis,
                                                              const Mention& mention,
                                                              std::string_view new_name);

} // namespace leat::lsp
