#include "codec/kinds.hpp"

#include <utility>

namespace leat::codec {

namespace {

constexpr KindSet block_kinds = kind_bit(ValueKind::closure) | kind_bit(ValueKind::partial);

KindSet kinds_of_variable(types::Kind kind) {
  using enum types::Head;
  constexpr std::pair<types::Head, KindSet> heads[] = {
      {unit, kind_bit(ValueKind::unit)},
      {boolean, kind_bit(ValueKind::boolean)},
      {integer, kind_bit(ValueKind::integer) | kind_bit(ValueKind::wide_integer)},
      {floating, kind_bit(ValueKind::floating)},
      {string, kind_bit(ValueKind::string)},
      {bytes, kind_bit(ValueKind::bytes)},
      {list, kind_bit(ValueKind::list)},
      {map, kind_bit(ValueKind::record)},
      {record, kind_bit(ValueKind::record)},
      {variant, kind_bit(ValueKind::variant)},
      {block, block_kinds},
      {handle, kind_bit(ValueKind::handle)},
      {capability, kind_bit(ValueKind::capability)},
  };
  KindSet kinds = 0;
  for (const auto& [head, its_kinds] : heads) {
    if (kind.admits(head)) {
      kinds |= its_kinds;
    }
  }
  return kinds;
}

} // namespace

KindSet admissible_kinds(const program::Shape& shape) {
  using program::Need;
  switch (shape.need) {
  case Need::variable:
    return kinds_of_variable(shape.kind);
  case Need::unit:
    return kind_bit(ValueKind::unit);
  case Need::boolean:
    return kind_bit(ValueKind::boolean);
  case Need::integer:
    return kind_bit(ValueKind::integer);
  case Need::floating:
    return kind_bit(ValueKind::floating);
  case Need::string:
    return kind_bit(ValueKind::string);
  case Need::bytes:
    return kind_bit(ValueKind::bytes);
  case Need::list:
    return kind_bit(ValueKind::list);
  case Need::record:
  case Need::map:
    return kind_bit(ValueKind::record);
  case Need::variant:
    return kind_bit(ValueKind::variant);
  case Need::block:
    return block_kinds;
  case Need::handle:
    return kind_bit(ValueKind::handle);
  case Need::capability:
    return kind_bit(ValueKind::capability);
  }
  std::unreachable();
}

} // namespace leat::codec
