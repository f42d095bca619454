#include "types/kind.hpp"

#include <array>
#include <string_view>

namespace leat::types {
namespace {

struct NamedKind {
  std::uint16_t heads;
  std::string_view name;
  std::string_view phrase;
};

constexpr std::array named_kinds{
    NamedKind{number_kind.heads, "number", "a number"},
    NamedKind{comparable_kind.heads, "comparable", "a number or text"},
    NamedKind{scalar_kind.heads, "scalar", "a scalar (text, a number or a Bool)"},
    NamedKind{sized_kind.heads, "sized", "a list, a map or text"},
    NamedKind{data_kind.heads, "data", "data"},
    NamedKind{Kind::every_head, "", "any value"},
};

/// Every meet of the named kinds is one of them, or has a single head and so is a type.
const NamedKind& narrowest_name(Kind kind) {
  for (const NamedKind& named : named_kinds) {
    if ((kind.heads & ~named.heads) == 0) {
      return named;
    }
  }
  return named_kinds.back();
}

} // namespace

std::string kind_name(Kind kind) {
  return std::string(narrowest_name(kind).name);
}

std::string describe(Kind kind) {
  return std::string(narrowest_name(kind).phrase);
}

std::optional<Kind> kind_named(std::string_view name) {
  for (const Kind kind : {number_kind, comparable_kind, scalar_kind, sized_kind, data_kind}) {
    if (narrowest_name(kind).name == name) {
      return kind;
    }
  }
  return std::nullopt;
}

} // namespace leat::types
