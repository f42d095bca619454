// The picture of an editor: the prompt, the coloured text, and whatever stands below them.
#pragma once

#include "repl/display/picture.hpp"
#include "repl/editing/editor.hpp"

namespace leat::repl {

/// With the cursor, and any suggestion, problem, search or menu.
Picture live_view(Picture prompt, const Editor& editor);

/// What stays on the screen once the editing is over.
Picture final_view(Picture prompt, const Editor& editor);

} // namespace leat::repl
