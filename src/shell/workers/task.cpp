#include "shell/workers/task.hpp"

#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/stray_groups.hpp"
#include "shell/system.hpp"
#include "shell/workers/worker_table.hpp"

#include <utility>

namespace leat::shell {

namespace {

/// Recursion that branches would use up the system's threads long before it was too deep, so the
/// tasks below the first few levels are counted.
class DeepTasks {
public:
  /// The task counts until the result is destroyed.
  std::shared_ptr<void> admit(unsigned depth) {
    constexpr unsigned free_levels = 3;
    constexpr long most_at_once = 10'000;
    if (depth <= free_levels) {
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    // If each that ended made room for another, the recursion would go on at the limit.
    const long running = token_.use_count() - 1;
    is_refusing_ = running >= most_at_once || (is_refusing_ && running > 0);
    if (is_refusing_) {
      throw Failure(failures::limit,
                    "more than 10,000 workers and `par` items, nested more than 3 deep, would be "
                    "running at once",
                    "look for a block that calls itself in them; if it does end, let its deeper "
                    "calls run one after another");
    }
    return token_;
  }

private:
  std::mutex mutex_;
  std::shared_ptr<void> token_ = std::make_shared<char>();
  bool is_refusing_ = false;
};

} // namespace

Task::Task(Session& session, Scope scope)
    : session_(session), scope_(std::move(scope)),
      strays_(std::make_shared<StrayGroups>(scope_.strays)) {
  constexpr unsigned deepest_tasks = 1'000;
  if (++scope_.task_depth > deepest_tasks) {
    throw Failure(
        failures::limit, "workers and `par` items are nested more than 1,000 deep",
        "look for a block that calls itself in them; a `loop` can start one after another");
  }
  scope_.strays = strays_;
}

std::thread Task::start(std::function<Value(Shell&)> body, std::function<void()> on_end) {
  return start_thread_for([this, token = session_.part<DeepTasks>().admit(scope_.task_depth),
                           body = std::move(body), on_end = std::move(on_end)]() mutable {
    try {
      run(std::exchange(body, {}));
    } catch (const std::bad_alloc&) {
      stopped_by_ = std::current_exception();
    }
    token.reset();
    on_end();
  });
}

void Task::run(const std::function<Value(Shell&)>& body) {
  Shell shell(session_, std::move(scope_), cancellation_);
  try {
    value_ = body(shell);
    shell.flush();
  } catch (const Cancelled&) {
    was_cancelled_ = true;
    stopped_by_ = std::current_exception();
  } catch (const Interrupted&) {
    was_cancelled_ = true;
    stopped_by_ = std::current_exception();
  } catch (...) {
    stopped_by_ = std::current_exception();
  }
  share(value_);
  if (was_cancelled_) {
    outcome_of(shell, [&] {
      end_leftovers(shell, *strays_);
      return Value();
    });
  }
}

Value Task::result() const {
  if (!stopped_by_) {
    return value_;
  }
  try {
    std::rethrow_exception(stopped_by_);
  } catch (const Failure& failure) {
    // Each thread that waits gets a copy, since the machine fills in what a failure lacks.
    throw Failure(failure);
  }
}

void stop_tasks(Shell& shell, std::span<Task* const> tasks) {
  for (const Task* task : tasks) {
    task->cancellation().cancel();
  }
  std::exception_ptr own_reason;
  for (const Task* waited : tasks) {
    while (!waited->settled().wait()) {
      try {
        shell.attend();
      } catch (const Interrupted& interrupt) {
        own_reason = std::current_exception();
        for (const Task* task : tasks) {
          task->cancellation().interrupt(interrupt);
        }
      } catch (...) {
        own_reason = std::current_exception();
      }
    }
  }
  if (own_reason) {
    std::rethrow_exception(own_reason);
  }
}

void end_leftovers(Shell& shell, StrayGroups& strays) {
  shell.session().part<WorkerTable>().cancel_within(shell, strays);
  strays.end();
}

} // namespace leat::shell
