// What the user is told when a block cannot be sent, or its engine cannot be reached.
#pragma once

#include "os/process.hpp"
#include "value/failure.hpp"
#include "wire/frame.hpp"
#include "wire/message.hpp"
#include "wire/packer.hpp"

#include <span>
#include <string>
#include <string_view>

namespace leat::shell::remote {

/// The words before `leat --engine`. With none, the engine is a helper of this binary.
using Transport = std::span<const std::string>;

/// Such as "`ssh db1`".
std::string describe(Transport transport);

Failure cannot_send(const wire::Unsendable& unsendable);

/// `last_words` is the end of the transport's standard error.
Failure engine_not_started(Transport transport, os::ExitStatus exit, std::string_view last_words);
Failure engine_lost(Transport transport, os::ExitStatus exit, std::string_view last_words);

Failure engine_silent(Transport transport, int seconds);
Failure engine_stopped(Transport transport, int signal);
Failure other_version(Transport transport, const wire::Hello& ours, const wire::Hello& theirs);
/// The engine gave a value that its block could not have given.
Failure wrong_answer(Transport transport, const Failure& refusal);
Failure not_the_wire(Transport transport, const wire::Malformed& problem);

} // namespace leat::shell::remote
