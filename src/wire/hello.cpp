#include "wire/message.hpp"

#include <fmt/core.h>

#include <functional>

namespace leat::wire {

Hello own_hello(bool from_engine, const program::BuiltinCatalog& builtins) {
  // Raise the revision whenever a form in message.cpp, or the meaning of a node, changes.
  std::string contract = "revision 4";
  for (std::size_t index = 0; index < builtins.size(); ++index) {
    const program::BuiltinSignature& signature = builtins.signature(program::BuiltinId(index));
    contract += signature.name;
    contract += signature.type;
  }
  return {from_engine, LEAT_VERSION, fmt::format("{:016x}", std::hash<std::string>{}(contract))};
}

} // namespace leat::wire
