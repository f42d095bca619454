// Holds what another process sent to the rules that the checker's own output keeps, so that the
// compiler and the doors can follow its ids blindly. Everything here throws `Malformed`.
#pragma once

#include "base/id.hpp"
#include "program/builtin_signature.hpp"
#include "program/source_index.hpp"
#include "types/scheme.hpp"
#include "wire/frame.hpp"

#include <string>

namespace leat::wire {

inline void require(bool holds, const char* otherwise_sent) {
  if (!holds) {
    throw Malformed(otherwise_sent);
  }
}

template <typename Key, typename Row>
const Row& row_at(const Table<Key, Row>& table, Key id) {
  require(id.index < table.size(), "an id that names nothing");
  return table[id];
}

/// Ids, operands, scopes, sites and places. It does not infer types again.
void validate(const program::CheckedUnit& unit, const program::BuiltinCatalog& builtins);

void validate(const types::Scheme& scheme);

void validate(const Location& location);

} // namespace leat::wire
