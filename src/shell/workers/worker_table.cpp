#include "shell/workers/worker_table.hpp"

#include "shell/shell.hpp"
#include "shell/stray_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::shell {
namespace {

std::vector<WorkerPtr> workers_in(const std::map<std::int64_t, WorkerPtr>& table) {
  std::vector<WorkerPtr> workers;
  workers.reserve(table.size());
  for (const auto& [id, worker] : table) {
    workers.push_back(worker);
  }
  return workers;
}

} // namespace

Worker::Worker(Session& session, Scope scope, std::shared_ptr<HeldOutput> held, Location spawned_at)
    : task_(session, std::move(scope)), held_(std::move(held)), spawned_at_(std::move(spawned_at)) {
}

WorkerPtr WorkerTable::spawn(Shell& shell, Value block, Location place) {
  share(block);
  auto held = std::make_shared<HeldOutput>();
  Scope scope{shell.context(),      held->streams(false),      nullptr,
              shell.scope().strays, shell.scope().stage_depth, shell.scope().task_depth};
  auto worker = std::make_shared<Worker>(shell.session(), std::move(scope), held, std::move(place));
  shell.flush();

  const std::scoped_lock lock(mutex_);
  // Workers are cancelled under this lock, so recursion cannot outrun a cancellation. A job could
  // be stopped here, and is no worker.
  if (!shell.scope().job) {
    shell.poll();
  }
  worker->thread_ = worker->task_.start(
      [block = std::move(block)](Shell& own) { return own.machine().apply(block); },
      [this, worker] { note_end(worker); });
  worker->id_ = ++spawned_;
  running_.emplace(worker->id_, worker);
  unclaimed_.emplace(worker->id_, worker);
  for (const StrayGroups* outer : worker->task_.strays()->enclosing()) {
    unclaimed_within_[outer].emplace(worker->id_, worker);
  }
  return worker;
}

void WorkerTable::note_end(const WorkerPtr& worker) {
  std::thread earlier;
  {
    const std::scoped_lock lock(mutex_);
    earlier = std::exchange(last_ended_, std::move(worker->thread_));
    running_.erase(worker->id_);
    worker->finish_rank_ = ++ended_;
    worker->task_.settle();
    for (const std::weak_ptr<os::Event>& race : std::exchange(worker->races_, {})) {
      if (const std::shared_ptr<os::Event> waiting = race.lock()) {
        waiting->set();
      }
    }
  }
  if (earlier.joinable()) {
    earlier.join();
  }
}

void WorkerTable::claim(const Worker& worker) {
  const std::scoped_lock lock(mutex_);
  if (unclaimed_.erase(worker.id_) == 0) {
    return;
  }
  for (const StrayGroups* outer : worker.task_.strays()->enclosing()) {
    const auto inside = unclaimed_within_.find(outer);
    if (inside != unclaimed_within_.end() && inside->second.erase(worker.id_) > 0 &&
        inside->second.empty()) {
      unclaimed_within_.erase(inside);
    }
  }
}

bool WorkerTable::is_this_thread(const Worker& worker) const {
  const std::scoped_lock lock(mutex_);
  return worker.thread_.get_id() == std::this_thread::get_id();
}

Value WorkerTable::await(Shell& shell, const WorkerPtr& worker) {
  if (is_this_thread(*worker)) {
    throw Failure(failures::worker, fmt::format("worker {} awaits itself", worker->id_),
                  "it would wait for ever; await it from outside its own block");
  }
  shell.wait(worker->task_.settled());
  claim(*worker);
  if (worker->task_.was_cancelled()) {
    // If a signal stopped it, that signal is this shell's to throw.
    shell.attend();
    Failure failure(failures::worker,
                    fmt::format("worker {} was cancelled before it gave its value", worker->id_),
                    "`cancel`, `race` and a `deadline` around its `spawn` all cancel a worker");
    failure.diagnostic.labels = {{}, {worker->spawned_at_, "it was started here"}};
    throw std::move(failure);
  }
  worker->held_->replay(shell, 0, worker->held_->size());
  return worker->task_.result();
}

std::size_t WorkerTable::race(Shell& shell, std::span<const WorkerPtr> workers) {
  // A cancelled worker wins only if every other was cancelled too.
  const auto rank = [](const WorkerPtr& worker) {
    if (worker->finish_rank_ == 0) {
      return UINT64_MAX - 1;
    }
    return worker->task_.was_cancelled() ? UINT64_MAX : worker->finish_rank_;
  };
  std::unique_lock lock(mutex_);
  auto first = std::ranges::min_element(workers, {}, rank);
  while ((*first)->finish_rank_ == 0) {
    const auto one_ended = std::make_shared<os::Event>();
    for (const WorkerPtr& worker : workers) {
      std::erase_if(worker->races_, [](const auto& race) { return race.expired(); });
      worker->races_.push_back(one_ended);
    }
    lock.unlock();
    shell.wait(*one_ended);
    lock.lock();
    first = std::ranges::min_element(workers, {}, rank);
  }
  lock.unlock();
  std::vector<WorkerPtr> losers(workers.begin(), workers.end());
  std::erase(losers, *first);
  cancel(shell, losers);
  return static_cast<std::size_t>(first - workers.begin());
}

void WorkerTable::cancel(Shell& shell, std::span<const WorkerPtr> workers) {
  std::vector<Task*> tasks;
  for (const WorkerPtr& worker : workers) {
    claim(*worker);
    if (is_this_thread(*worker)) {
      worker->task_.cancellation().cancel();
    } else {
      tasks.push_back(&worker->task_);
    }
  }
  stop_tasks(shell, tasks);
  for (const Task* task : tasks) {
    if (!task->was_cancelled()) {
      end_leftovers(shell, *task->strays());
    }
  }
  shell.poll();
}

void WorkerTable::cancel_within(Shell& shell, const StrayGroups& strays) {
  std::vector<WorkerPtr> inside;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = unclaimed_within_.find(&strays); found != unclaimed_within_.end()) {
      inside = workers_in(found->second);
    }
    for (const WorkerPtr& worker : inside) {
      worker->task_.cancellation().cancel();
    }
  }
  cancel(shell, inside);
}

std::int64_t WorkerTable::publish(const WorkerPtr& worker) {
  const std::scoped_lock lock(mutex_);
  published_.emplace(worker->id_, worker);
  return worker->id_;
}

WorkerPtr WorkerTable::find(std::int64_t id) const {
  const std::scoped_lock lock(mutex_);
  for (const auto* table : {&published_, &unclaimed_}) {
    if (const auto found = table->find(id); found != table->end()) {
      return found->second;
    }
  }
  return nullptr;
}

std::vector<WorkerPtr> WorkerTable::unclaimed() const {
  const std::scoped_lock lock(mutex_);
  return workers_in(unclaimed_);
}

void WorkerTable::finish(Shell& shell) {
  std::exception_ptr first_failure;
  // A worker may yet be awaited by one that is still running, so none counts as unclaimed until
  // all have ended.
  while (true) {
    std::unique_lock lock(mutex_);
    if (running_.empty()) {
      break;
    }
    const WorkerPtr oldest = running_.begin()->second;
    lock.unlock();
    shell.wait(oldest->task_.settled());
  }
  for (const WorkerPtr& worker : unclaimed()) {
    try {
      await(shell, worker);
    } catch (Failure& failure) {
      failure.diagnostic.labels.push_back({worker->spawned_at_, "nobody awaited this worker"});
      first_failure = first_failure ? first_failure : std::current_exception();
    } catch (const Exit& exit) {
      first_failure = first_failure || exit.status == 0 ? first_failure : std::current_exception();
    } catch (const vm::Abort&) {
      first_failure = std::make_exception_ptr(
          Failure(failures::expired, "a worker that nobody awaited ended a `handle`",
                  "await the worker inside that `handle`"));
    }
  }
  if (first_failure) {
    std::rethrow_exception(first_failure);
  }
}

void WorkerTable::close() noexcept {
  std::unique_lock lock(mutex_);
  while (!running_.empty()) {
    const std::vector<WorkerPtr> workers = workers_in(running_);
    for (const WorkerPtr& worker : workers) {
      worker->task_.cancellation().cancel();
    }
    lock.unlock();
    for (const WorkerPtr& worker : workers) {
      // Only a signal wakes this thread now. Each worker notices it too, once it is woken.
      while (!worker->task_.settled().wait()) {
        worker->task_.cancellation().poke();
      }
    }
    lock.lock();
  }
  std::thread last = std::move(last_ended_);
  lock.unlock();
  if (last.joinable()) {
    last.join();
  }
}

} // namespace leat::shell
