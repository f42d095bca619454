// Finds a field of a frozen record, in constant time however wide the record is.
#pragma once

#include "types/scheme.hpp"

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace leat::types {

/// The schemes that it is asked about must stay in place, unchanged, for as long as it is used.
class FrozenFields {
public:
  /// The node of a field's type, if the scheme is a record that certainly has that field.
  std::optional<std::uint32_t> find(const Scheme& scheme, std::string_view label);

private:
  std::unordered_map<const Scheme*, std::unordered_map<std::string_view, std::uint32_t>> records_;
};

} // namespace leat::types
