// A session's workers: blocks that `spawn` started, each on a thread of its own.
#pragma once

#include "base/source.hpp"
#include "shell/session.hpp"
#include "shell/workers/held_output.hpp"
#include "shell/workers/task.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace leat::shell {

class Worker {
public:
  Worker(Session& session, Scope scope, std::shared_ptr<HeldOutput> held, Location spawned_at);

  std::int64_t id() const { return id_; }

  bool is_done() const { return task_.settled().is_set(); }

private:
  friend class WorkerTable;

  Task task_;
  std::shared_ptr<HeldOutput> held_;
  Location spawned_at_;
  // The table's mutex guards the rest.
  std::int64_t id_ = 0;
  std::thread thread_;
  /// Counts from 1 in the order that workers end.
  std::uint64_t finish_rank_ = 0;
  std::vector<std::weak_ptr<os::Event>> races_;
};

using WorkerPtr = std::shared_ptr<Worker>;

/// Any thread may use it. It holds a worker until that is awaited or cancelled, and for good once
/// the script knows its id, so a loop that spawns and awaits needs no more memory as it goes on.
class WorkerTable final : public SessionPart {
public:
  WorkerPtr spawn(Shell& shell, Value block, Location place);

  /// The block, as if run here: its output, and then its value or its failure.
  Value await(Shell& shell, const WorkerPtr& worker);

  /// Waits for the first to end, cancels the others, and gives its position.
  std::size_t race(Shell& shell, std::span<const WorkerPtr> workers);

  /// Returns once they have ended, with all their processes. Their output is dropped.
  void cancel(Shell& shell, std::span<const WorkerPtr> workers);

  /// Cancels the unawaited workers that were spawned in the scope of these groups.
  void cancel_within(Shell& shell, const StrayGroups& strays);

  /// Lets `find` give the worker from now on.
  std::int64_t publish(const WorkerPtr& worker);
  /// Null if there is none.
  WorkerPtr find(std::int64_t id) const;
  /// Those that nobody has awaited or cancelled, oldest first.
  std::vector<WorkerPtr> unclaimed() const;

  /// Awaits every unclaimed worker, and then throws the first one's failure.
  void finish(Shell& shell) override;
  void close() noexcept override;

private:
  void note_end(const WorkerPtr& worker);
  void claim(const Worker& worker);
  bool is_this_thread(const Worker& worker) const;

  mutable std::mutex mutex_;
  std::map<std::int64_t, WorkerPtr> running_;
  std::map<std::int64_t, WorkerPtr> unclaimed_;
  /// The same again under each scope around them, so that cancelling one need not look at all.
  std::map<const StrayGroups*, std::map<std::int64_t, WorkerPtr>> unclaimed_within_;
  std::map<std::int64_t, WorkerPtr> published_;
  /// Each thread that ends joins the one that ended before it, and `close` joins the last.
  std::thread last_ended_;
  std::int64_t spawned_ = 0;
  std::uint64_t ended_ = 0;
};

} // namespace leat::shell
