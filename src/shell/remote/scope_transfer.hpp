// A shell's scope, to and from its stored form.
#pragma once

#include "shell/scope.hpp"
#include "shell/session.hpp"
#include "wire/message.hpp"
#include "wire/packer.hpp"
#include "wire/unpacker.hpp"

#include <cstdint>
#include <vector>

namespace leat::shell::remote {

/// Pack the scope last: it takes the modules and fixings that the packed code needs. An engine
/// `nearby` was started in the scope's folder. Throws `wire::Unsendable`.
wire::StoredScope pack_scope(wire::Packer& packer, Session& session, const Context& context,
                             bool nearby);

Options options_of(const wire::StoredScope& scope);

/// Makes the scope the shell's, and gives its session the modules and fixings.
void install_scope(Shell& shell, const wire::Unpacker& unpacker, const wire::StoredScope& scope,
                   const AuditSink& audit);

/// The ids of a packer's codes, by which a session keeps their fixings.
std::vector<std::uint64_t> unit_ids(const wire::Packer& packer);
std::vector<std::uint64_t> unit_ids(const wire::Unpacker& unpacker);

wire::StoredFixings fixings_of(Session& session, const std::vector<std::uint64_t>& units);
void add_fixings(Session& session, const std::vector<std::uint64_t>& units,
                 const wire::StoredFixings& fixings);

} // namespace leat::shell::remote
