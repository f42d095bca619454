#include "shell/module_table.hpp"

#include "shell/shell.hpp"
#include "shell/unwinding.hpp"

#include <algorithm>

namespace leat::shell {

Value Modules::run_once(Shell& shell, const std::string& key, const Value& block) {
  if (std::ranges::count(shell.context().loading_modules, key) > 0) {
    throw Failure(failures::module,
                  "use: this module is still being loaded, so the uses form a cycle",
                  "move what the modules share into another one");
  }
  std::unique_lock lock(mutex_);
  for (auto found = modules_.find(key); found != modules_.end(); found = modules_.find(key)) {
    const std::shared_ptr<Module> module = found->second;
    if (module->settled.is_set()) {
      return module->record;
    }
    lock.unlock();
    shell.wait(module->settled);
    lock.lock();
  }
  const auto module = modules_.emplace(key, std::make_shared<Module>()).first->second;
  lock.unlock();
  // A module that fails is forgotten, and runs again when it is next used.
  const AtExit settle([&] {
    const std::scoped_lock settling(mutex_);
    if (module->record.is_unit()) {
      modules_.erase(key);
    }
    module->settled.set();
  });
  const Shell::Restore undo(shell, &Context::loading_modules);
  shell.change_context().loading_modules.push_back(key);
  Value record = shell.machine().apply(block);
  share(record);
  module->record = record;
  return record;
}

std::vector<std::pair<std::string, Value>> Modules::finished() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<std::string, Value>> records;
  for (const auto& [key, module] : modules_) {
    if (module->settled.is_set()) {
      records.emplace_back(key, module->record);
    }
  }
  return records;
}

void Modules::insert(const std::string& key, Value record) {
  share(record);
  const auto module = std::make_shared<Module>();
  module->record = std::move(record);
  module->settled.set();
  const std::scoped_lock lock(mutex_);
  modules_.emplace(key, module);
}

} // namespace leat::shell
