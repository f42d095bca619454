// Blocks on other threads, in other processes and on other machines.
#include "shell/child.hpp"
#include "shell/files.hpp"
#include "shell/remote/helper.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "shell/workers/handle.hpp"
#include "shell/workers/parallel_map.hpp"
#include "shell/workers/worker_table.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace leat::library {
namespace {

using shell::WorkerHandle;

shell::WorkerTable& worker_table(const vm::Call& call) {
  return shell::Shell::of(call).session().part<shell::WorkerTable>();
}

Value await_handle(const vm::Call& call, const WorkerHandle& handle) {
  shell::Shell& shell = shell::Shell::of(call);
  Value value = worker_table(call).await(shell, handle.worker);
  for (const shell::Crossing& door : handle.doors) {
    value = shell::admit_crossing(shell.session(), door, value);
  }
  return value;
}

Value spawn_worker(vm::Call& call) {
  return WorkerHandle::make(
      worker_table(call).spawn(shell::Shell::of(call), call.take(0), call.location()));
}

Value await_worker(vm::Call& call) {
  return await_handle(call, WorkerHandle::of(call[0]));
}

Value poll_worker(vm::Call& call) {
  return Value::variant(WorkerHandle::of(call[0]).worker->is_done() ? "done" : "pending");
}

Value race_workers(vm::Call& call) {
  std::vector<shell::WorkerPtr> workers;
  for (const Value& handle : call[0].items()) {
    workers.push_back(WorkerHandle::of(handle).worker);
  }
  if (workers.empty()) {
    throw Failure(failures::bad_argument, "race: the list of handles is empty, so none can win",
                  "ask first with `is-empty`");
  }
  const std::size_t winner = worker_table(call).race(shell::Shell::of(call), workers);
  return await_handle(call, WorkerHandle::of(call[0].items()[winner]));
}

Value cancel_worker(vm::Call& call) {
  worker_table(call).cancel(shell::Shell::of(call), {&WorkerHandle::of(call[0]).worker, 1});
  return {};
}

Value worker_id(vm::Call& call) {
  return Value::integer(worker_table(call).publish(WorkerHandle::of(call[0]).worker));
}

Value list_workers(vm::Call& call) {
  shell::WorkerTable& table = worker_table(call);
  Value ids = Value::empty_list();
  for (const shell::WorkerPtr& worker : table.unclaimed()) {
    push_back(ids, Value::integer(table.publish(worker)));
  }
  return ids;
}

Value find_worker(vm::Call& call) {
  shell::WorkerPtr worker = worker_table(call).find(call.integer(0));
  if (!worker) {
    throw Failure(failures::worker, fmt::format("worker: there is no worker {}", call.integer(0)),
                  "`worker-id $handle` gives an id, and `workers` lists those not yet awaited");
  }
  return WorkerHandle::make(std::move(worker),
                            {{"worker", call.code().entry(), call.site_id(), call.site().root}});
}

Value map_in_parallel(vm::Call& call) {
  if (call.integer(0) < 1) {
    throw Failure(failures::bad_argument,
                  fmt::format("par: it needs at least 1 job, but got {}", call.integer(0)),
                  "for one job for each core: par !{int !{nproc}} …");
  }
  return shell::parallel_map(shell::Shell::of(call), static_cast<std::size_t>(call.integer(0)),
                             call[1], call[2]);
}

Value run_with_deadline(vm::Call& call) {
  constexpr int timed_out_status = 124;
  shell::Shell& shell = shell::Shell::of(call);
  std::shared_ptr<shell::StrayGroups> strays;
  std::optional<Value> value = shell.run_until(std::max(call[0].as_float(), 0.0), [&] {
    strays = shell.scope().strays;
    return call.apply(call[1]);
  });
  if (value) {
    return std::move(*value);
  }
  if (strays) {
    shell::end_leftovers(shell, *strays);
  }
  const std::string seconds = scalar_text(call[0]);
  Failure failure(
      failures::deadline,
      fmt::format("the deadline of {} second{} passed", seconds, seconds == "1" ? "" : "s"),
      "everything that the block started has been ended");
  failure.status = timed_out_status;
  throw std::move(failure);
}

Value detach_program(vm::Call& call) {
  shell::Command command{.words = shell::texts_of(call[1])};
  if (command.words.empty()) {
    throw Failure(failures::bad_argument, "detach: there is a description, but no program",
                  "the description comes first: detach 'the web server' python3 -m http.server");
  }
  const os::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (!nothing) {
    throw shell::system_failure("open /dev/null", errno);
  }
  command.descriptors = {nothing.get(), nothing.get(), nothing.get(), -1};
  const pid_t process = shell::start_detached(shell::Shell::of(call), command);
  return make_record({{"pid", Value::integer(process)}, {"desc", call[0]}});
}

Value run_elsewhere(vm::Call& call) {
  return shell::remote::run_via(call, shell::texts_of(call[0]), call[1]);
}

constexpr std::array worker_entries = std::to_array<vm::Builtin>({
    {.signature = {"spawn", "{F[i,o] a} -> Handle a"},
     .summary = "Starts a block on another thread, with empty input and its output held.",
     .example = "let job = spawn { echo inside }\necho first\nawait $job",
     .output = "first\ninside\n",
     .body = spawn_worker},
    {.signature = {"await", "Handle a -> F[none,o] a"},
     .summary = "Waits for a worker, writes its output, and gives its value or its failure.",
     .example = "let job = spawn { $[6 * 7] }\necho !{await $job}",
     .output = "42\n",
     .body = await_worker},
    {.signature = {"poll", "Handle a -> <`pending | `done>"},
     .summary = "Says whether a worker has ended, without waiting.",
     .example = "let job = spawn { sleep 60 }\n"
                "case !{poll $job} [`pending: { echo busy }, `done: { echo done }]\ncancel $job",
     .output = "busy\n",
     .body = poll_worker},
    {.signature = {"race", "[Handle a] -> F[none,o] a"},
     .summary = "Awaits the first of the workers to end, and cancels the rest.",
     .example = "race [!{spawn { sleep 60; echo slow }}, !{spawn { echo quick }}]",
     .output = "quick\n",
     .body = race_workers},
    {.signature = {"cancel", "Handle a -> Unit"},
     .summary = "Ends a worker and all its processes, and drops its output.",
     .example = "let job = spawn { sleep 60 }\ncancel $job\necho gone",
     .output = "gone\n",
     .body = cancel_worker},
    {.signature = {"par", "Int -> {a -> F[i,o] kept b} -> [a] -> F[none,o] [b]"},
     .summary = "Maps on up to that many threads, keeping results and output in order.",
     .example = "[1, 2, 3] | par 2 { |n| $[n * n] } | to-json",
     .output = "[1,4,9]\n",
     .body = map_in_parallel},
    {.signature = {"deadline", "n:number -> {F[i,o] a} -> F[i,o] a"},
     .summary = "Runs a block for at most that many seconds, then ends it and fails with 124.",
     .example = "try { deadline 0.05 { sleep 60 } } { |error| echo $error[status] }",
     .output = "124\n",
     .body = run_with_deadline},
    {.signature = {"worker-id", "Handle a -> Int"},
     .summary = "Gives a worker's number, by which `worker` finds it again.",
     .example = "echo !{worker-id !{spawn { () }}}",
     .output = "1\n",
     .body = worker_id},
    {.signature = {"workers", "[Int]"},
     .summary = "Lists the ids of the workers that nobody has awaited or cancelled.",
     .example = "spawn { () }\nspawn { () }\nworkers | to-json",
     .output = "[1,2]\n",
     .body = list_workers},
    {.signature = {"worker", "Int -> Handle ?a"},
     .summary = "Gives the handle with this id; its value is admitted where it is awaited.",
     .example = "let id = worker-id !{spawn { [port: 80] }}\n"
                "let found = await !{worker $id}\necho $[$found[port] + 1]",
     .output = "81\n",
     .body = find_worker},
    {.signature = {"detach", "String -> ...scalar -> [pid: Int, desc: String]"},
     .summary = "Starts a program that outlives the shell, with its streams on /dev/null.",
     .example = "let receipt = detach 'a short nap' sleep 0.1\necho $receipt[desc]",
     .output = "a short nap\n",
     .body = detach_program},
    {.signature = {"via", "[w:scalar] -> {F[i,o] a:data} -> F[i,o] !a"},
     .summary = "Runs a block in another leat, started as these words and `leat --engine`.",
     .example = "let base = 40\necho !{via [] { $[base + 2] }}",
     .output = "42\n",
     .body = run_elsewhere},
});

} // namespace

std::span<const vm::Builtin> workers_builtins() {
  return worker_entries;
}

} // namespace leat::library
