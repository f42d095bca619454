// Completes fields from the values themselves, since decoded data has more than its type says.
#pragma once

#include "repl/advice/surroundings.hpp"
#include "repl/completion/candidate.hpp"

#include <string_view>
#include <vector>

namespace leat::repl {

/// The keys of what the text ends with: `$name`, `$name[key]`, or the parameter of a block that
/// runs over a bound list. Each is written as it follows the opening bracket.
std::vector<Candidate> fields_after(const Surroundings& surroundings, std::string_view text);

/// The members of a bound record or module, each written as `name.member`.
std::vector<Candidate> members_of(const Surroundings& surroundings, std::string_view name);

} // namespace leat::repl
