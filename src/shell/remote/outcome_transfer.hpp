// How a run ended, to and from its stored form.
#pragma once

#include "shell/outcome.hpp"
#include "wire/message.hpp"
#include "wire/packer.hpp"
#include "wire/unpacker.hpp"

namespace leat::shell::remote {

/// Throws `wire::Unsendable`.
wire::Ending pack_outcome(wire::Packer& packer, const Outcome& outcome);
Outcome unpack_outcome(const wire::Unpacker& unpacker, const wire::Ending& ending);

/// A finished run's value, or a throw of whatever else ended it.
Value value_or_throw(Outcome outcome);

} // namespace leat::shell::remote
