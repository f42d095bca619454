// What outlasts a unit: bindings, modules, and whatever else a feature keeps for a whole run.
#pragma once

#include "check/checker.hpp"
#include "shell/module_table.hpp"
#include "shell/modules.hpp"
#include "shell/outcome.hpp"
#include "value/value.hpp"
#include "vm/builtin.hpp"

#include <concepts>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

namespace leat::shell {

class Shell;

struct Options {
  bool optimise = true;
  /// Print each program's arguments as it starts.
  bool trace = false;
  /// Run pipeline stages that are written in leat in helper processes.
  bool helper_stages = false;
  /// Units may end a statement with `&`, and may run on different threads.
  bool interactive = false;
  /// If not, as in an engine, `exec` runs its program and then exits with that one's status.
  bool owns_process = true;

  /// Reads `LEAT_OPTIMISE` and `LEAT_STAGES`.
  static Options from_environment();
};

/// A part that has work to do when its session ends.
class SessionPart {
public:
  virtual ~SessionPart() = default;

  /// The script has run to its end. This may wait, and may throw.
  virtual void finish(Shell& /*shell*/) {}

  /// Comes last, however the script ended. No thread of the part's may outlive it.
  virtual void close() noexcept {}
};

/// Any thread may use it, and several units may run at once. It prints nothing.
class Session {
public:
  Session(const vm::BuiltinTable& builtins, Options options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const vm::BuiltinTable& builtins() const { return builtins_; }

  const Options& options() const { return options_; }

  /// A request to check this file against nothing but the library, with modules read in the shell's
  /// scope. Its loader is valid for as long as the shell is.
  check::Request request(Shell& shell, program::IndexedFile file, check::UnitKind kind) const;

  /// Checks it, against the session's bindings if it is a `session` unit, and changes nothing.
  check::Result check(check::Request request);

  /// Checks a unit and runs it. A refusal, by the checker or of an earlier binding's value, leaves
  /// the session as it was; bindings made before a failure stay.
  Outcome run(Shell& shell, program::IndexedFile file, check::UnitKind kind);

  /// Ends the session after its last unit: parts finish, if that unit did, and then close. Gives
  /// that outcome, or what went wrong in finishing.
  Outcome end(Shell& shell, Outcome last);

  // Bindings, which only `session` units make and see.

  check::Environment environment() const;
  std::optional<Value> value_of(std::string_view name) const;
  void bind(const std::string& name, Value value, types::Scheme type);
  void declare(check::Declarations declarations);

  /// Binds a name of the running unit that `code` was compiled from.
  void export_value(std::uint64_t code, std::size_t position, Value value);

  Modules& modules() { return modules_; }

  /// The session's one `Part`, made at first use. Look it up once for each call of a builtin.
  template <typename Part>
  Part& part() {
    const std::scoped_lock lock(parts_mutex_);
    std::shared_ptr<void>& slot = parts_[typeid(Part)];
    if (!slot) {
      const auto made = std::make_shared<Part>();
      if constexpr (std::derived_from<Part, SessionPart>) {
        ending_parts_.push_back(made.get());
      }
      slot = made;
    }
    return *static_cast<Part*>(slot.get());
  }

  /// In the order of their making.
  std::vector<SessionPart*> ending_parts();

private:
  struct RunningUnit;

  Outcome run_checked(Shell& shell, RunningUnit& unit, std::vector<Value> inputs);
  void forget_finished_fixings(std::uint64_t code, const check::Result& checked);

  const vm::BuiltinTable& builtins_;
  Options options_;
  /// Guards the checker and the bindings. It is never held while a unit runs.
  mutable std::recursive_mutex mutex_;
  check::Checker checker_;
  check::Environment environment_;
  std::map<std::string, Value, std::less<>> values_;
  std::map<std::uint64_t, RunningUnit*> running_;
  /// The units whose doors have fixed something, for as long as a closure keeps them alive.
  std::map<std::uint64_t, std::weak_ptr<const program::CheckedUnit>> fixing_units_;
  Modules modules_;
  std::mutex parts_mutex_;
  std::map<std::type_index, std::shared_ptr<void>> parts_;
  std::vector<SessionPart*> ending_parts_;
};

} // namespace leat::shell
