// The modules that a session has run.
#pragma once

#include "os/waker.hpp"
#include "value/value.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace leat::shell {

class Shell;

/// The modules that a session has run. Their records are `share`d.
class Modules {
public:
  /// The module's record. Only the first call runs the block; another thread's waits for it.
  Value run_once(Shell& shell, const std::string& key, const Value& block);

  /// For carrying them to another process.
  std::vector<std::pair<std::string, Value>> finished() const;
  void insert(const std::string& key, Value record);

private:
  struct Module {
    os::Event settled;
    Value record;
  };

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Module>> modules_;
};

} // namespace leat::shell
