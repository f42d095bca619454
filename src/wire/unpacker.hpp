// Rebuilds values, diagnostics and failures from a store that another process sent. Nothing in the
// store is trusted: every member throws `Malformed` rather than follow a bad id.
#pragma once

#include "value/failure.hpp"
#include "value/record.hpp"
#include "value/value.hpp"
#include "wire/store.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace leat::vm {
class BuiltinTable;
class Code;
} // namespace leat::vm

namespace leat::wire {

class Unpacker {
public:
  /// For an answer, `sent` are the sources of the request.
  Unpacker(Store store, const vm::BuiltinTable& builtins, std::span<const SourcePtr> sent = {});

  Value unpack(const Slot& slot) const;
  /// The same, for a place where only a block will do.
  Value unpack_block(const Slot& slot) const;
  Diagnostic unpack(const StoredDiagnostic& stored) const;
  Failure unpack(const StoredFailure& stored) const;

  const vm::Code& code(CodeId id) const;

  std::size_t code_count() const { return codes_.size(); }

  /// In the order of their ids.
  std::span<const SourcePtr> sources() const { return sources_.items; }

private:
  SourcePtr source(SourceId id) const;
  Value compile(StoredCode stored, const vm::BuiltinTable& builtins) const;
  void build_objects(Table<ObjectId, StoredObject>& objects);
  std::vector<Value> unpack_all(const std::vector<Slot>& slots) const;
  Value build(const Record& record) const;
  Value build(const Closure& closure) const;
  Value build(const Partial& partial) const;
  Value build(const List& list) const;
  Value build(const Variant& variant) const;

  Table<SourceId, SourcePtr> sources_;
  /// The entry closure of each, which keeps it alive.
  Table<CodeId, Value> codes_;
  Table<KeysId, Keys> keys_;
  Table<ObjectId, Value> objects_;
};

} // namespace leat::wire
