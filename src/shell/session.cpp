#include "shell/session.hpp"

#include "codec/fixings.hpp"
#include "shell/shell.hpp"
#include "value/character_places.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"

#include <cstdlib>
#include <ranges>

namespace leat::shell {

namespace {

bool variable_is(const char* name, std::string_view wanted) {
  const char* value = std::getenv(name);
  return value != nullptr && value == wanted;
}

bool is_door_refusal(const Outcome& outcome) {
  const auto* failure = std::get_if<Failure>(&outcome);
  return failure != nullptr && failure->diagnostic.code == failures::refused.id;
}

} // namespace

struct Session::RunningUnit {
  check::Result checked;
  /// Whether it has declarations that the session has yet to take on.
  bool declares = false;
};

Options Options::from_environment() {
  return {.optimise = !variable_is("LEAT_OPTIMISE", "0"),
          .helper_stages = variable_is("LEAT_STAGES", "helper")};
}

Session::Session(const vm::BuiltinTable& builtins, Options options)
    : builtins_(builtins), options_(options), checker_(builtins) {}

Session::~Session() {
  for (SessionPart* part : ending_parts() | std::views::reverse) {
    part->close();
  }
}

check::Request Session::request(Shell& shell, program::IndexedFile file,
                                check::UnitKind kind) const {
  return {.file = std::move(file),
          .kind = kind,
          .load_module = module_loader(shell),
          .background_jobs = options_.interactive && kind == check::UnitKind::session,
          .optimise = options_.optimise};
}

check::Result Session::check(check::Request request) {
  const std::scoped_lock lock(mutex_);
  if (request.kind == check::UnitKind::session && request.environment == nullptr) {
    request.environment = &environment_;
  }
  return checker_.check(request);
}

Outcome Session::run(Shell& shell, program::IndexedFile file, check::UnitKind kind) {
  shell.stopping().resume();
  RunningUnit unit;
  std::vector<Value> inputs;
  Outcome checking = outcome_of(shell, [&] {
    const std::scoped_lock lock(mutex_);
    check::Request wanted = request(shell, std::move(file), kind);
    wanted.caches = kind == check::UnitKind::session;
    unit.checked = check(std::move(wanted));
    if (unit.checked.unit && kind == check::UnitKind::session) {
      unit.declares = unit.checked.declarations != environment_.declarations;
      for (const std::string& name : unit.checked.inputs) {
        inputs.push_back(values_.at(name));
      }
    }
    return Value();
  });
  if (!std::holds_alternative<Finished>(checking)) {
    return checking;
  }
  if (!unit.checked.unit) {
    return Refused{std::move(unit.checked.diagnostics)};
  }
  return run_checked(shell, unit, std::move(inputs));
}

Outcome Session::run_checked(Shell& shell, RunningUnit& unit, std::vector<Value> inputs) {
  std::optional<std::uint64_t> code;
  Outcome outcome = outcome_of(shell, [&] {
    const Value entry = vm::compile(unit.checked.unit, builtins_, options_.optimise);
    code = vm::closure_parts(entry).code.id();
    {
      const std::scoped_lock lock(mutex_);
      running_.emplace(*code, &unit);
    }
    return shell.machine().run(entry, inputs);
  });
  forget_character_places();
  const std::scoped_lock lock(mutex_);
  if (code) {
    running_.erase(*code);
    forget_finished_fixings(*code, unit.checked);
  }
  if (unit.declares && !is_door_refusal(outcome)) {
    declare(std::move(unit.checked.declarations));
  }
  if (auto* finished = std::get_if<Finished>(&outcome)) {
    finished->type = std::move(unit.checked.value_type);
  }
  return outcome;
}

void Session::forget_finished_fixings(std::uint64_t code, const check::Result& checked) {
  auto& fixings = part<codec::Fixings>();
  std::erase_if(fixing_units_, [&](const auto& entry) {
    const bool is_gone = entry.second.expired();
    if (is_gone) {
      fixings.drop_unit(entry.first);
    }
    return is_gone;
  });
  if (!fixings.of_unit(code).empty()) {
    fixing_units_.emplace(code, checked.unit);
  }
}

Outcome Session::end(Shell& shell, Outcome last) {
  if (std::holds_alternative<Finished>(last)) {
    Outcome finishing = outcome_of(shell, [&] {
      for (SessionPart* part : ending_parts()) {
        part->finish(shell);
      }
      return Value();
    });
    if (!std::holds_alternative<Finished>(finishing)) {
      last = std::move(finishing);
    }
  }
  // A part's threads may make other parts until it has closed.
  for (auto parts = ending_parts(); !parts.empty(); parts = ending_parts()) {
    parts.front()->close();
    const std::scoped_lock lock(parts_mutex_);
    std::erase(ending_parts_, parts.front());
  }
  return last;
}

std::vector<SessionPart*> Session::ending_parts() {
  const std::scoped_lock lock(parts_mutex_);
  return ending_parts_;
}

check::Environment Session::environment() const {
  const std::scoped_lock lock(mutex_);
  return environment_;
}

std::optional<Value> Session::value_of(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = values_.find(name);
  return found != values_.end() ? std::optional(found->second) : std::nullopt;
}

void Session::bind(const std::string& name, Value value, types::Scheme type) {
  if (options_.interactive) {
    share(value);
  }
  const std::scoped_lock lock(mutex_);
  values_.insert_or_assign(name, std::move(value));
  environment_.bindings.insert_or_assign(name, std::move(type));
}

void Session::declare(check::Declarations declarations) {
  const std::scoped_lock lock(mutex_);
  environment_.declarations = std::move(declarations);
}

void Session::export_value(std::uint64_t code, std::size_t position, Value value) {
  const std::scoped_lock lock(mutex_);
  RunningUnit& unit = *running_.at(code);
  if (std::exchange(unit.declares, false)) {
    declare(std::move(unit.checked.declarations));
  }
  const check::TopName& name = unit.checked.names.at(position);
  bind(name.name, std::move(value), name.type);
}

} // namespace leat::shell
