#include "shell/remote/seed.hpp"

#include "shell/remote/scope_transfer.hpp"
#include "shell/shell.hpp"
#include "wire/validation.hpp"

#include <algorithm>
#include <utility>

namespace leat::shell::remote {
namespace {

bool can_send_frame(const HandlerFrame& frame) {
  return wire::is_sendable(frame.handlers->catch_all) &&
         std::ranges::all_of(frame.handlers->named,
                             [](const auto& handler) { return wire::is_sendable(handler.second); });
}

void pack_declarations(const check::Declarations& declarations, wire::Seed& seed) {
  const auto& [effects, type_names] = declarations;
  for (const auto& [effect, label, operations] : effects) {
    seed.effects.push_back({effect, label, {}});
    for (const auto& [name, arity, control, type] : operations) {
      seed.effects.back().operations.push_back({name, arity, control, type});
    }
  }
  for (const auto& [name, type] : type_names) {
    seed.type_names.push_back({name, type});
  }
}

check::Declarations unpack_declarations(const wire::Seed& seed) {
  check::Declarations declarations;
  for (const auto& [effect, label, operations] : seed.effects) {
    declarations.effects.push_back({effect, label, {}});
    for (const auto& [name, arity, control, type] : operations) {
      wire::validate(type);
      declarations.effects.back().operations.push_back({name, arity, control, type});
    }
  }
  for (const auto& [name, type] : seed.type_names) {
    wire::validate(type);
    declarations.type_names.push_back({name, type});
  }
  return declarations;
}

} // namespace

wire::Seed fork_seed(Shell& shell, Context context) {
  Session& session = shell.session();
  const auto [bindings, declarations] = session.environment();
  wire::Packer packer;
  wire::Seed seed;
  std::vector<Value> packed;
  for (const auto& [name, type] : bindings) {
    if (std::optional<Value> value = session.value_of(name); value && wire::is_sendable(*value)) {
      seed.bindings.push_back({name, type, packer.pack(packed.emplace_back(std::move(*value)))});
    }
  }
  pack_declarations(declarations, seed);
  std::erase_if(context.handlers, [](const HandlerFrame& frame) { return !can_send_frame(frame); });
  seed.scope = pack_scope(packer, session, context, true);
  seed.scope.context.folder = context.folder->path();
  seed.store = packer.finish();
  return seed;
}

void plant_seed(Shell& shell, wire::Seed seed, const AuditSink& audit) {
  Session& session = shell.session();
  const wire::Unpacker unpacker(std::move(seed.store), session.builtins());
  install_scope(shell, unpacker, seed.scope, audit);
  session.declare(unpack_declarations(seed));
  for (auto& [name, type, slot] : seed.bindings) {
    wire::validate(type);
    session.bind(name, unpacker.unpack(slot), std::move(type));
  }
}

} // namespace leat::shell::remote
