// The YAML doors: the 1.2 core schema, with aliases and merge keys expanded.
#pragma once

#include "codec/door.hpp"
#include "codec/source.hpp"
#include "value/value.hpp"

namespace leat::codec {

/// Exactly one document.
Value read_yaml(Source& source, const Origin& origin, const Door& door);

/// A list of the documents that have anything in them. The door's site is that of one document.
Value read_yaml_list(Source& source, const Origin& origin, const Door& door);

} // namespace leat::codec
