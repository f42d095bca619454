// Turns values, diagnostics and failures into their stored form.
#pragma once

#include "value/failure.hpp"
#include "value/value.hpp"
#include "wire/code_extract.hpp"
#include "wire/store.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace leat::vm {
class Code;
}

namespace leat::wire {

/// A handle or a capability, which mean nothing in another process.
struct Unsendable {
  ValueKind kind = ValueKind::handle;
  /// The binding that holds it, and the binding of the packed block through which that one was
  /// reached. Neither has a file if no closure was on the way.
  Location binding;
  Location reached_through;
};

/// `pack` only reserves a place and queues the value, and `drain` works through the queue. So the
/// native stack stays flat however long a chain of closures is, and sharing never unfolds.
/// Packed values must stay alive for as long as the packer does.
class Packer {
public:
  /// For an answer, `received` are the sources of the request.
  explicit Packer(std::span<const SourcePtr> received = {}) : received_(received) {}

  /// These three throw `Unsendable`.
  Slot pack(const Value& value) { return pack(value, {}); }

  void drain();
  Store finish();

  StoredDiagnostic pack(const Diagnostic& diagnostic);
  StoredFailure pack(const Failure& failure);

  struct PackedCode {
    const vm::Code* code;
    CodeExtract extract;
  };

  /// In the order of their ids. The list is whole after `drain`.
  const std::deque<PackedCode>& codes() const { return codes_; }

  /// In the order of their ids. The list is whole after `finish`.
  std::vector<SourcePtr> sources() const;

private:
  struct CapturedBinding {
    const vm::Code* code = nullptr;
    program::BindingId binding;
  };

  struct Route {
    CapturedBinding first;
    CapturedBinding last;
  };

  struct Queued {
    Value value;
    Route route;
  };

  struct NamedSource {
    SourcePtr file;
    std::vector<Span> spans;
  };

  using Identity = std::pair<std::uint64_t, std::uint64_t>;

  struct IdentityHash {
    std::size_t operator()(Identity identity) const;
  };

  Slot pack(const Value& value, const Route& route);
  At intern(const Value& value, const Route& route);
  std::vector<Slot> pack_all(std::span<const Value> values, const Route& route);
  StoredObject store_object(const Value& value, const Route& route);
  Closure store_closure(const Value& closure, const Route& route);
  KeysId store_keys(const Value& record);
  StoredCode store_code(const PackedCode& packed);
  SourceId name_source(const SourcePtr& file);

  std::span<const SourcePtr> received_;
  Store store_;
  std::deque<Queued> queue_;
  std::unordered_map<Identity, ObjectId, IdentityHash> objects_;
  std::unordered_map<Identity, KeysId, IdentityHash> keys_;
  std::deque<PackedCode> codes_;
  std::unordered_map<const vm::Code*, CodeId> code_ids_;
  Table<SourceId, NamedSource> sources_;
  std::unordered_map<const SourceFile*, SourceId> source_ids_;
};

/// Whether a value holds no handle and no capability, at any depth.
bool is_sendable(const Value& value);

} // namespace leat::wire
