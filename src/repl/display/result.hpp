// An entry's value, fitted to the window. Whatever is left out is marked with `…`.
#pragma once

#include "repl/display/picture.hpp"
#include "value/value.hpp"

#include <string>

namespace leat::repl {

/// Text as it is, a list of records as a table, and other data as indented JSON. Every line has its
/// end, and control characters are escaped.
std::string result_text(const Value& value, WindowSize window, bool colour);

} // namespace leat::repl
