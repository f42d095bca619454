// Narrowing what a block may do, and recording what it did.
#include "library/library.hpp"
#include "shell/confinement/event_value.hpp"
#include "shell/confinement/granting.hpp"
#include "shell/shell.hpp"
#include "value/list.hpp"
#include "value/record.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace leat::library {

namespace {

/// A worker that the audited block started may go on reporting after the block has ended.
class CollectedTrail {
public:
  void add(const os::AuditEvent& event) {
    const std::scoped_lock lock(mutex_);
    if (is_open_) {
      events_.push_back(event);
    }
  }

  Value close() {
    const std::scoped_lock lock(mutex_);
    is_open_ = false;
    Value trail = reserved_list(events_.size());
    for (const os::AuditEvent& event : std::exchange(events_, {})) {
      push_back(trail, shell::event_value(event));
    }
    return trail;
  }

private:
  std::mutex mutex_;
  std::vector<os::AuditEvent> events_;
  bool is_open_ = true;
};

Value apply_overseen(vm::Call& call, shell::Oversight oversight, const Value& block) {
  shell::Shell& shell = shell::Shell::of(call);
  const shell::Shell::Restore undo(shell, &shell::Context::oversight);
  shell.change_context().oversight = std::move(oversight);
  return call.apply(block);
}

Value run_granted(vm::Call& call) {
  const shell::Oversight& outer = shell::Shell::of(call).context().oversight;
  return apply_overseen(call, outer.narrowed(shell::grant_from(call, call[0])), call[1]);
}

Value run_audited(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  const auto trail = std::make_shared<CollectedTrail>();
  const shell::Oversight audited = shell.context().oversight.audited(
      [trail](const os::AuditEvent& event) { trail->add(event); });
  const vm::Checkpoint checkpoint = shell.checkpoint();
  Value outcome;
  try {
    outcome = Value::variant("ok", apply_overseen(call, audited, call[0]));
  } catch (const Failure& failure) {
    shell.rewind(checkpoint);
    shell.remember(failure);
    outcome = Value::variant("err", vm::error_record(failure));
  }
  return make_record({{"outcome", outcome}, {"trail", trail->close()}});
}

constexpr std::array oversight_entries = std::to_array<vm::Builtin>({
    {.signature = {"grant", "[exec?: [String], read?: [String], write?: [String], net?: Bool] -> "
                            "{F[i,o] a} -> F[i,o] a"},
     .summary = "Runs a block that, with every process under it, may do only what is listed.",
     .example = "grant [write: [build]] { echo oops > notes.txt ? echo denied }",
     .output = "denied\n",
     .body = run_granted},
    {.signature = {"audit", "{F[i,o] a} -> F[i,o] [outcome: <`ok a | `err Error>, trail: [["
                            "line: Int, start: Float, end: Float, what: <"
                            "`command [argv: [String], status: Int] | `read [path: String] | "
                            "`write [path: String] | `denied [resource: String, subject: String]"
                            ">]]]"},
     .summary =
         "Runs a block, and gives its outcome with the programs it ran and the files it used.",
     .example = "let report = audit { sleep 0 }\necho $report[trail][0][what]",
     .output = "{\"command\":{\"argv\":[\"sleep\",\"0\"],\"status\":0}}\n",
     .body = run_audited},
});

} // namespace

std::span<const vm::Builtin> grants_and_audits_builtins() {
  return oversight_entries;
}

} // namespace leat::library
