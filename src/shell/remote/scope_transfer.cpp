// A structured binding takes each struct apart, so a new field stops the build until it is carried.
#include "shell/remote/scope_transfer.hpp"

#include "codec/fixings.hpp"
#include "shell/files.hpp"
#include "shell/shell.hpp"
#include "vm/code.hpp"
#include "wire/validation.hpp"

#include <algorithm>
#include <utility>

namespace leat::shell::remote {
namespace {

wire::StoredHandlerFrame pack_frame(wire::Packer& packer, const HandlerFrame& frame) {
  const auto& [handlers, is_alias, hidden] = frame;
  const auto& [named, catch_all] = *handlers;
  wire::StoredHandlerFrame stored{{}, packer.pack(catch_all), is_alias, hidden};
  for (const auto& [name, block] : named) {
    stored.named.push_back({name, packer.pack(block)});
  }
  return stored;
}

HandlerFrame unpack_frame(const wire::Unpacker& unpacker, const wire::StoredHandlerFrame& stored) {
  const auto& [named, catch_all, is_alias, hidden] = stored;
  wire::require(!is_alias || named.size() == 1, "an alias without exactly one name");
  CommandHandlers handlers;
  if (!std::holds_alternative<std::monostate>(catch_all)) {
    handlers.catch_all = unpacker.unpack_block(catch_all);
    share(handlers.catch_all);
  }
  for (const auto& [name, block] : named) {
    share(handlers.named[name] = unpacker.unpack_block(block));
  }
  return {std::make_shared<CommandHandlers>(std::move(handlers)), is_alias, hidden};
}

wire::StoredContext pack_context(wire::Packer& packer, const Context& context, bool nearby) {
  const auto& [folder, folder_is_chosen, environment, umask, arguments, handlers, allowed_statuses,
               loading_modules, oversight] = context;
  wire::StoredContext stored{.folder_is_chosen = folder_is_chosen,
                             .umask = umask,
                             .arguments = *arguments,
                             .allowed_statuses = allowed_statuses,
                             .loading_modules = loading_modules,
                             .grants = oversight.grants(),
                             .is_audited = oversight.is_audited()};
  if (folder_is_chosen && !nearby) {
    stored.folder = folder->path();
  }
  for (const auto& [name, value] : *environment) {
    stored.environment.push_back({name, value});
  }
  for (const HandlerFrame& frame : handlers) {
    stored.handlers.push_back(pack_frame(packer, frame));
  }
  return stored;
}

void install_context(Shell& shell, const wire::Unpacker& unpacker,
                     const wire::StoredContext& stored, const AuditSink& audit) {
  const auto& [folder, folder_is_chosen, environment, umask, arguments, handlers, allowed_statuses,
               loading_modules, grants, is_audited] = stored;
  Context context = shell.context();
  if (folder) {
    context.folder = open_folder(shell, *folder);
  }
  context.folder_is_chosen = folder_is_chosen;
  for (const auto& [name, value] : environment) {
    context.set_variable(name, value);
  }
  context.umask = umask;
  context.arguments = std::make_shared<std::vector<std::string>>(arguments);
  for (const wire::StoredHandlerFrame& frame : handlers) {
    context.handlers.push_back(unpack_frame(unpacker, frame));
  }
  context.allowed_statuses = allowed_statuses;
  context.loading_modules = loading_modules;
  for (const os::Grant& grant : grants) {
    context.oversight = context.oversight.narrowed(grant);
  }
  if (is_audited) {
    context.oversight = context.oversight.audited(audit);
  }
  shell.change_context() = std::move(context);
}

/// Whether the code holds the module's key, or could find the module by a computed path.
bool may_use_module(const wire::Packer::PackedCode& packed, const std::string& key) {
  const program::Program& program = packed.extract.unit().program;
  const auto is_computed_use = [&](const program::Node& node) {
    return node.op == program::Op::builtin &&
           packed.code->builtins().signature(program::BuiltinId(node.datum)).lowering ==
               program::Lowering::use;
  };
  return std::ranges::count(program.constants, program::Constant(key)) > 0 ||
         std::ranges::any_of(program.nodes, is_computed_use);
}

/// A module that cannot be sent is left out, and runs again over there if it is used.
std::vector<wire::NamedSlot> pack_modules(wire::Packer& packer, Session& session) {
  std::vector<wire::NamedSlot> packed;
  auto left = session.modules().finished();
  while (true) {
    packer.drain();
    const auto needed = std::ranges::find_if(left, [&](const auto& module) {
      return std::ranges::any_of(
          packer.codes(), [&](const auto& code) { return may_use_module(code, module.first); });
    });
    if (needed == left.end()) {
      return packed;
    }
    if (wire::is_sendable(needed->second)) {
      packed.push_back({needed->first, packer.pack(needed->second)});
    }
    left.erase(needed);
  }
}

} // namespace

wire::StoredScope pack_scope(wire::Packer& packer, Session& session, const Context& context,
                             bool nearby) {
  const auto& [optimise, trace, helper_stages, interactive, owns_process] = session.options();
  wire::StoredScope scope{.context = pack_context(packer, context, nearby),
                          .optimise = optimise,
                          .trace = trace,
                          .helper_stages = helper_stages};
  scope.modules = pack_modules(packer, session);
  scope.fixings = fixings_of(session, unit_ids(packer));
  return scope;
}

Options options_of(const wire::StoredScope& scope) {
  return {.optimise = scope.optimise,
          .trace = scope.trace,
          .helper_stages = scope.helper_stages,
          .owns_process = false};
}

void install_scope(Shell& shell, const wire::Unpacker& unpacker, const wire::StoredScope& scope,
                   const AuditSink& audit) {
  install_context(shell, unpacker, scope.context, audit);
  for (const auto& [key, slot] : scope.modules) {
    const Value record = unpacker.unpack(slot);
    wire::require(record.is(ValueKind::record), "a module that is no record");
    share(record);
    shell.session().modules().insert(key, record);
  }
  add_fixings(shell.session(), unit_ids(unpacker), scope.fixings);
}

std::vector<std::uint64_t> unit_ids(const wire::Packer& packer) {
  std::vector<std::uint64_t> units;
  for (const wire::Packer::PackedCode& packed : packer.codes()) {
    units.push_back(packed.code->id());
  }
  return units;
}

std::vector<std::uint64_t> unit_ids(const wire::Unpacker& unpacker) {
  std::vector<std::uint64_t> units(unpacker.code_count());
  for (std::size_t index = 0; index < units.size(); ++index) {
    units[index] = unpacker.code(wire::CodeId(index)).id();
  }
  return units;
}

wire::StoredFixings fixings_of(Session& session, const std::vector<std::uint64_t>& units) {
  wire::StoredFixings fixings;
  for (const std::uint64_t unit : units) {
    fixings.add(session.part<codec::Fixings>().of_unit(unit));
  }
  return fixings;
}

void add_fixings(Session& session, const std::vector<std::uint64_t>& units,
                 const wire::StoredFixings& fixings) {
  wire::require(fixings.size() <= units.size(), "fixings of code that it does not have");
  for (std::size_t index = 0; index < fixings.size(); ++index) {
    if (session.part<codec::Fixings>().add(units[index], fixings.items[index])) {
      throw Failure(failures::refused,
                    "one process admitted numbers and another admitted text, where the script "
                    "orders them against each other",
                    "convert them to one type first, with `str` or `float`");
    }
  }
}

} // namespace leat::shell::remote
