// The two states in which keys mean something else: searching the history, and choosing from the
// completion menu.
#pragma once

#include "repl/editing/editor.hpp"

namespace leat::repl {

void start_search(Editor& editor);

/// Completes as far as all candidates agree, and opens the menu if there are several. At the start
/// of a later line it indents instead.
void start_completion(Editor& editor);

/// Each gives false for a key that ends the state and should then have its usual effect.
bool press_in_search(Editor& editor, const os::Key& key);
bool press_in_menu(Editor& editor, const os::Key& key);

} // namespace leat::repl
