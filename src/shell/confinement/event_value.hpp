// An audit event as scripts and audit files see it.
#pragma once

#include "os/sandbox/audit_event.hpp"
#include "value/value.hpp"

namespace leat::shell {

/// `[line, start, end, what]`, where `what` is a variant.
Value event_value(const os::AuditEvent& event);

} // namespace leat::shell
