// A record as TOML.
#pragma once

#include "codec/output.hpp"
#include "value/value.hpp"

namespace leat::codec {

/// Keys keep their order: the records and lists of records that come last in a table get headers,
/// and any before another value are written inline. A `()` is a failure, as TOML has no null.
void write_toml(Output& out, const Value& record);

} // namespace leat::codec
