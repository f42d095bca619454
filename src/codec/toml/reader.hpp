// The TOML door. Keys keep their order and numbers their spelling, and a date or time is its text.
#pragma once

#include "codec/door.hpp"
#include "codec/source.hpp"
#include "value/value.hpp"

namespace leat::codec {

Value read_toml(Source& source, const Origin& origin, const Door& door);

} // namespace leat::codec
