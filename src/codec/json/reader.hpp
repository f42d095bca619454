// The JSON doors. Each throws a failure for malformed input, and otherwise for a refusal.
#pragma once

#include "codec/door.hpp"
#include "codec/records.hpp"
#include "codec/source.hpp"
#include "value/value.hpp"

#include <span>

namespace leat::codec {

/// Exactly one document.
Value read_json(Source& source, const Origin& origin, const Door& door);

/// The part of one document that the reference tokens of `path` lead to.
Value read_json_at(Source& source, const Origin& origin, const Door& door,
                   std::span<const Value> path);

/// A list of the documents that follow one another. The door's site is that of one document.
Value read_json_list(Source& source, const Origin& origin, const Door& door);

/// The same documents, each admitted and given out as soon as it has come.
void read_json_stream(Source& source, const Origin& origin, const Door& door,
                      const RecordSink& sink);

} // namespace leat::codec
