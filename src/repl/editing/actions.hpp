// The editor's own actions, and the keys that they start out on.
#pragma once

#include "repl/editing/editor.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace leat::repl {

struct Action {
  std::string_view name;
  /// Separated by spaces. A comma joins two that are pressed in turn.
  std::string_view keys;
  void (*body)(Editor& editor) = nullptr;
  Streak streak = Streak::none;
};

std::span<const Action> all_actions();

/// Null if the key has none.
const Action* action_for_key(std::string_view key);

void perform(Editor& editor, const Action& action);

std::string indentation(std::size_t depth);

} // namespace leat::repl
