#include "shell/workers/parallel_map.hpp"

#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "shell/workers/held_output.hpp"
#include "shell/workers/progress_line.hpp"
#include "shell/workers/task.hpp"
#include "value/list.hpp"

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace leat::shell {
namespace {

/// How long the calling thread sleeps between looks at the output and the progress. Lanes wake it
/// only when they end, so an item costs no system call.
int glance_milliseconds(const Scope& scope) {
  // Nested calls look less often, or thousands of them would do nothing else.
  constexpr unsigned most_doublings = 8;
  return 25 << std::min(scope.task_depth, most_doublings);
}

/// What the lane's latest item with any output wrote.
struct HeldPart {
  std::shared_ptr<HeldOutput> held;
  std::uint64_t from = 0;
  std::uint64_t below = 0;
  std::size_t item = 0;
};

/// Each lane is a thread that takes the next item until none is left. The calling thread passes
/// their output on, in order.
class ParallelMap {
public:
  ParallelMap(Shell& shell, const Value& function, std::span<const Value> items)
      : shell_(shell), function_(function), items_(items), results_(items.size()),
        has_ended_(items.size()), progress_(shell, items.size()),
        merged_(shell.scope().streams.output == shell.scope().streams.errors),
        lane_ended_(needed_to("start `par`", os::Doorbell::make())) {}

  ParallelMap(const ParallelMap&) = delete;
  ParallelMap& operator=(const ParallelMap&) = delete;

  ~ParallelMap() { join_lanes(); }

  Value run(std::size_t jobs) {
    try {
      start_lanes(std::min(jobs, items_.size()));
      watch();
    } catch (...) {
      stop_lanes();
      throw;
    }
    const Task* stopped = first_stopped_;
    if (stopped != nullptr) {
      stop_lanes();
      // If a signal stopped the lane, that signal is this shell's to throw.
      shell_.attend();
    }
    release_before(items_.size());
    join_lanes();
    return stopped != nullptr ? stopped->result() : make_list(std::move(results_));
  }

private:
  void start_lanes(std::size_t count) {
    shell_.flush();
    while (threads_.size() < count && first_stopped_ == nullptr) {
      Task& lane = lanes_.emplace_back(shell_.session(), shell_.scope());
      threads_.push_back(lane.start([this](Shell& own) { return run_lane(own); },
                                    [this, &lane] { note_end(lane); }));
    }
  }

  /// The results are not shared, so they are ours only once the lanes' threads have gone.
  void join_lanes() {
    for (std::thread& thread : std::exchange(threads_, {})) {
      thread.join();
    }
  }

  void note_end(Task& lane) {
    if (!lane.has_value()) {
      next_item_ = items_.size();
      Task* none = nullptr;
      first_stopped_.compare_exchange_strong(none, &lane);
    }
    lane.settle();
    lane_ended_.ring();
  }

  void watch() {
    const int patience = glance_milliseconds(shell_.scope());
    std::uint64_t ended = 0;
    while (ended < threads_.size() && first_stopped_ == nullptr) {
      pollfd interest{.fd = lane_ended_.descriptor(), .events = POLLIN};
      shell_.blocking([&] { return ::poll(&interest, 1, patience); });
      ended += lane_ended_.answer();
      while (in_order_ < items_.size() && has_ended_[in_order_]) {
        ++in_order_;
      }
      release_before(in_order_);
      progress_.show(count_ended());
    }
    progress_.hide();
  }

  std::size_t count_ended() const {
    const auto started = static_cast<std::ptrdiff_t>(std::min(next_item_.load(), items_.size()));
    const auto later = std::count(has_ended_.begin() + static_cast<std::ptrdiff_t>(in_order_),
                                  has_ended_.begin() + started, true);
    return in_order_ + static_cast<std::size_t>(later);
  }

  void stop_lanes() {
    next_item_ = items_.size();
    std::vector<Task*> started;
    for (std::size_t index = 0; index < threads_.size(); ++index) {
      started.push_back(&lanes_[index]);
    }
    stop_tasks(shell_, started);
    for (const Task* lane : started) {
      end_leftovers(shell_, *lane->strays());
    }
    progress_.hide();
  }

  void release_before(std::size_t limit) {
    std::unique_lock lock(mutex_);
    while (!waiting_.empty() && waiting_.begin()->first < limit) {
      const HeldPart part = std::move(waiting_.extract(waiting_.begin()).mapped());
      lock.unlock();
      progress_.hide();
      progress_.allow(part.held->replay(shell_, part.from, part.below));
      lock.lock();
    }
    lock.unlock();
    shell_.flush();
  }

  // The rest runs on the lanes' threads.

  Value run_lane(Shell& lane) {
    Scope scope = lane.scope();
    HeldPart part;
    for (std::size_t index = next_item_++; index < items_.size(); index = next_item_++) {
      if (!part.held || (part.below > 0 && is_all_released(part))) {
        part = {std::make_shared<HeldOutput>()};
        scope.streams = part.held->streams(merged_);
      }
      try {
        results_[index] =
            lane.with_scope(scope, [&] { return lane.machine().apply(function_, items_[index]); });
      } catch (const Cancelled&) {
        throw;
      } catch (...) {
        hold_output(index, part);
        throw;
      }
      hold_output(index, part);
      has_ended_[index] = true;
    }
    return {};
  }

  /// A lane keeps many items' output in one place, so that memory is bounded for each lane and not
  /// for each item. It starts afresh when it can, so that a spilled file does not grow for ever.
  bool is_all_released(const HeldPart& part) {
    const std::scoped_lock lock(mutex_);
    return !waiting_.contains(part.item);
  }

  void hold_output(std::size_t index, HeldPart& part) {
    const std::uint64_t size = part.held->size();
    if (size > part.below) {
      part.from = std::exchange(part.below, size);
      part.item = index;
      const std::scoped_lock lock(mutex_);
      waiting_.emplace(index, part);
    }
  }

  Shell& shell_;
  const Value& function_;
  std::span<const Value> items_;
  std::vector<Value> results_;
  std::vector<std::atomic<bool>> has_ended_;
  std::atomic<std::size_t> next_item_ = 0;
  /// Every item before this one has ended.
  std::size_t in_order_ = 0;
  std::mutex mutex_;
  std::map<std::size_t, HeldPart> waiting_;
  ProgressLine progress_;
  bool merged_;
  os::Doorbell lane_ended_;
  std::atomic<Task*> first_stopped_ = nullptr;
  std::deque<Task> lanes_;
  std::vector<std::thread> threads_;
};

} // namespace

Value parallel_map(Shell& shell, std::size_t jobs, const Value& function, const Value& list) {
  share(function);
  share(list);
  return ParallelMap(shell, function, list.items()).run(jobs);
}

} // namespace leat::shell
