// A library entry, and the table of them all.
#pragma once

#include "program/builtin_signature.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace leat::vm {

class Call;

using BuiltinBody = Value (*)(Call& call);

/// One entry feeds the checker, the machine, `help` and the reference:
///
///   {.signature = {"upper", "String -> String"},
///    .summary = "Gives the text in capitals.",
///    .example = "echo !{upper abc}",
///    .output = "ABC\n",
///    .body = upper},
struct Builtin {
  program::BuiltinSignature signature;
  /// One sentence.
  std::string_view summary;
  /// A whole script, and exactly what it writes.
  std::string_view example;
  std::string_view output;
  /// Null for the lowerings that never reach one.
  BuiltinBody body = nullptr;
};

/// Ids count through the topics in order. The entries must outlive the table, which is immutable.
class BuiltinTable final : public program::BuiltinCatalog {
public:
  explicit BuiltinTable(std::span<const std::span<const Builtin>> topics);

  const Builtin& operator[](program::BuiltinId id) const { return *entries_[id.index]; }

  program::BuiltinId find(std::string_view name) const override;

  const program::BuiltinSignature& signature(program::BuiltinId id) const override {
    return (*this)[id].signature;
  }

  std::size_t size() const override { return entries_.size(); }

private:
  std::vector<const Builtin*> entries_;
  /// Chains of ids whose names have the same length, so that finding one reads few names.
  std::vector<program::BuiltinId> first_of_length_;
  std::vector<program::BuiltinId> next_of_length_;
};

} // namespace leat::vm
