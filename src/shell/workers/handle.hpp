// A worker as a value.
#pragma once

#include "shell/readmission.hpp"
#include "shell/workers/worker_table.hpp"
#include "value/value.hpp"

#include <memory>
#include <utility>
#include <vector>

namespace leat::shell {

/// A worker's value does not exist when its handle passes a door, so the handle remembers each
/// door that it has passed, and the value is admitted at all of them where it is awaited.
struct WorkerHandle final : Handle {
  WorkerPtr worker;
  std::vector<Crossing> doors;

  static Value make(WorkerPtr worker, std::vector<Crossing> doors = {}) {
    auto handle = std::make_unique<WorkerHandle>();
    handle->worker = std::move(worker);
    handle->doors = std::move(doors);
    return Value::handle(std::move(handle));
  }

  static const WorkerHandle& of(const Value& handle) {
    return static_cast<const WorkerHandle&>(handle.as_handle());
  }

  void share_contents() override {
    for (const Crossing& door : doors) {
      share(door.unit);
      share(door.adapter.value_or(Value()));
    }
  }
};

} // namespace leat::shell
