// `par`: a map over several threads, whose results and output keep the list's order.
#pragma once

#include "value/value.hpp"

#include <cstddef>

namespace leat::shell {

class Shell;

/// The first failure cancels the rest, and is thrown after the output of the items that ended.
Value parallel_map(Shell& shell, std::size_t jobs, const Value& function, const Value& list);

} // namespace leat::shell
