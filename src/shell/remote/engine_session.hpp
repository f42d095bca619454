// The engine's side of a lasting session: units come as text, and are checked and run here.
#pragma once

#include "value/value.hpp"
#include "vm/builtin.hpp"
#include "wire/message.hpp"

#include <optional>

namespace leat::shell {
class Shell;
}

namespace leat::shell::remote {

class Link;

void serve_session(Link& link, const vm::BuiltinTable& builtins, wire::Seed seed);

/// Puts a request of data to the front end of the shell's session, and gives its answer or throws
/// its failure. Gives nothing if the session has no front end.
std::optional<Value> ask_front_end(Shell& shell, wire::Topic topic, const Value& request,
                                   std::optional<wire::Seed> fork = {});

} // namespace leat::shell::remote
