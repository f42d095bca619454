// Leat code on a thread of its own: what a worker and a lane of `par` have in common.
#pragma once

#include "os/waker.hpp"
#include "shell/scope.hpp"
#include "shell/stop.hpp"
#include "value/value.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <thread>

namespace leat::shell {

class Session;
class Shell;

class Task {
public:
  /// The scope gets stray groups of its own, inside those that it has. Throws a `Failure` if
  /// the scope is too deep.
  Task(Session& session, Scope scope);

  /// Starts a thread that runs the body in a new shell, and then calls `on_end`, which must call
  /// `settle`. Throws a `Failure` if too many are running, or the system has no thread to give.
  std::thread start(std::function<Value(Shell&)> body, std::function<void()> on_end);

  void settle() { settled_.set(); }

  const os::Event& settled() const { return settled_; }

  /// Once it has ended: its value, or a throw of whatever ended it.
  Value result() const;

  bool has_value() const { return !stopped_by_; }

  /// Whether it was stopped from outside.
  bool was_cancelled() const { return was_cancelled_; }

  Cancellation& cancellation() const { return *cancellation_; }

  const std::shared_ptr<StrayGroups>& strays() const { return strays_; }

private:
  void run(const std::function<Value(Shell&)>& body);

  Session& session_;
  Scope scope_;
  std::shared_ptr<StrayGroups> strays_;
  std::shared_ptr<Cancellation> cancellation_ = std::make_shared<Cancellation>();
  os::Event settled_;
  Value value_;
  std::exception_ptr stopped_by_;
  bool was_cancelled_ = false;
};

/// Cancels the tasks, and waits until all have ended, cleanups and all. If the waiting shell is
/// itself told to stop meanwhile it throws that afterwards, and an interrupt cuts the cleanups
/// short.
void stop_tasks(Shell& shell, std::span<Task* const> tasks);

/// Ends whatever was started in a scope and outlived its starter: workers, and stray processes.
void end_leftovers(Shell& shell, StrayGroups& strays);

} // namespace leat::shell
