#include "shell/remote/helper.hpp"

#include "codec/admission.hpp"
#include "shell/remote/connection.hpp"
#include "shell/remote/outcome_transfer.hpp"
#include "shell/remote/scope_transfer.hpp"
#include "shell/remote/wire_failures.hpp"
#include "shell/shell.hpp"
#include "vm/code.hpp"
#include "wire/validation.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace leat::shell::remote {
namespace {

/// Builtins whose effect or result belongs to the process that runs them.
constexpr auto resident_builtins = std::to_array<std::string_view>(
    {"spawn", "worker", "workers", "as-file", "exec", "use", "pins", "transcript", "agents", "jobs",
     "fg", "bg", "kill-job", "history", "set-prompt", "last-entry", "bind-key", "unbind-key"});

struct PackedBlock {
  wire::Packer packer;
  wire::RunBlock request;

  /// Throws `wire::Unsendable`.
  PackedBlock(Shell& shell, const Value& block, bool nearby) {
    request.block = packer.pack(block);
    packer.drain();
    request.scope = pack_scope(packer, shell.session(), shell.context(), nearby);
    request.store = packer.finish();
    request.stage_depth = shell.scope().stage_depth;
  }
};

/// A module that has not run yet must run here, so that it runs only once.
bool needs_this_process(const program::Program& program, const program::Node& node,
                        const program::BuiltinCatalog& builtins, const wire::StoredScope& scope) {
  if (node.op == program::Op::builtin) {
    const std::string_view name = builtins.signature(program::BuiltinId(node.datum)).name;
    return name.starts_with("ed-") || name.starts_with("_ed-") ||
           std::ranges::count(resident_builtins, name) > 0;
  }
  if (node.op != program::Op::primitive) {
    return false;
  }
  const auto primitive = static_cast<program::Primitive>(node.datum);
  if (primitive == program::Primitive::module) {
    const program::Node& key = program.nodes[program.operand_ids[node.first_operand]];
    return std::ranges::none_of(scope.modules, [&](const wire::NamedSlot& module) {
      return program.constants[program::ConstantId(key.datum)] == program::Constant(module.name);
    });
  }
  return primitive == program::Primitive::background;
}

/// Gives the block's value, or throws what ended it.
Value run_packed(Shell& shell, const std::vector<std::string>& transport, PackedBlock& packed,
                 const Location& place) {
  try {
    wire::Finished finished = Connection(shell, transport).run(std::move(packed.request));
    const std::vector<SourcePtr> sources = packed.packer.sources();
    const wire::Unpacker unpacker(std::move(finished.store), shell.session().builtins(), sources);
    wire::require(transport.empty() || unpacker.code_count() == 0, "code in the place of data");
    add_fixings(shell.session(), unit_ids(packed.packer), finished.fixings);
    Outcome outcome = unpack_outcome(unpacker, finished.ending);
    if (const auto* interrupt = std::get_if<Interrupted>(&outcome)) {
      // A signal that came here too is the shell's own to throw.
      shell.attend();
      throw engine_stopped(transport, interrupt->signal);
    }
    wire::require(!std::holds_alternative<Cancelled>(outcome), "an ending that nobody asked for");
    if (auto* failure = std::get_if<Failure>(&outcome); failure != nullptr && !transport.empty()) {
      failure->diagnostic.labels.push_back({place, "this ran at " + describe(transport)});
    }
    return value_or_throw(std::move(outcome));
  } catch (const wire::Malformed& problem) {
    throw not_the_wire(transport, problem);
  }
}

Value admit_answer(const vm::Call& call, Transport transport, const Value& value) {
  // The variables of this site may stand for another type at each call, so none stays fixed.
  codec::Fixings fixings;
  try {
    return codec::admit({.name = "via",
                         .site = call.site(),
                         .index = call.unit().index,
                         .unit = call.code().id(),
                         .fixings = fixings},
                        value);
  } catch (const Failure& refusal) {
    throw wrong_answer(transport, refusal);
  }
}

} // namespace

Value run_via(const vm::Call& call, const std::vector<std::string>& transport, const Value& block) {
  Shell& shell = Shell::of(call);
  shell.scope().check_room_for_stage();
  try {
    PackedBlock packed(shell, block, transport.empty());
    ++packed.request.stage_depth;
    return admit_answer(call, transport, run_packed(shell, transport, packed, call.location(0)));
  } catch (const wire::Unsendable& unsendable) {
    throw cannot_send(unsendable);
  }
}

std::optional<Value> run_in_helper(Shell& shell, const Value& block) {
  try {
    PackedBlock packed(shell, block, true);
    for (const wire::StoredCode& code : packed.request.store.codes) {
      for (const program::Node& node : code.program.nodes) {
        if (needs_this_process(code.program, node, shell.session().builtins(),
                               packed.request.scope)) {
          return std::nullopt;
        }
      }
    }
    return run_packed(shell, {}, packed, {});
  } catch (const wire::Unsendable&) {
    return std::nullopt;
  }
}

} // namespace leat::shell::remote
