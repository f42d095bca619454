// Job control at the prompt.
#include "library/library.hpp"
#include "shell/jobs/background.hpp"
#include "shell/jobs/interactive.hpp"
#include "shell/jobs/job_table.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <array>
#include <string>
#include <variant>

namespace leat::library {
namespace {

std::string job_name(const vm::Call& call) {
  return call[0].is_unit() ? "" : scalar_text(call[0]);
}

Value list_jobs(vm::Call& call) {
  Value list = Value::empty_list();
  shell::JobTable* jobs = shell::Shell::of(call).session().part<shell::Interactive>().jobs;
  for (const shell::JobReport& job :
       jobs != nullptr ? jobs->list() : std::vector<shell::JobReport>()) {
    Value processes = Value::empty_list();
    for (const pid_t process : job.processes) {
      push_back(processes, Value::integer(process));
    }
    push_back(list, make_record({{"job", Value::integer(job.number)},
                                 {"state", Value::string(job.state_name())},
                                 {"pids", processes},
                                 {"command", Value::string(job.text)}}));
  }
  return list;
}

Value foreground_job(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  shell.flush();
  const shell::Outcome outcome = shell::jobs_of(shell).bring_forward(job_name(call), shell);
  if (const auto* failure = std::get_if<Failure>(&outcome)) {
    throw *failure;
  }
  if (const auto* interrupt = std::get_if<shell::Interrupted>(&outcome)) {
    throw *interrupt;
  }
  if (const auto* exit = std::get_if<shell::Exit>(&outcome)) {
    throw *exit;
  }
  shell::report(shell, outcome);
  return {};
}

Value background_job(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  shell.errors().write(shell::jobs_of(shell).resume_in_background(job_name(call)).notice());
  shell.errors().end_message();
  return {};
}

Value kill_job(vm::Call& call) {
  shell::jobs_of(shell::Shell::of(call)).terminate(job_name(call));
  return {};
}

constexpr auto job_entries = std::to_array<vm::Builtin>({
    {.signature = {"jobs", "[[job: Int, state: String, pids: [Int], command: String]]"},
     .summary = "Lists the prompt's stopped and background jobs.",
     .example = "echo !{jobs | filter { |job| $[$job[state] == 'stopped'] } | length}",
     .output = "0\n",
     .body = list_jobs},
    {.signature = {"fg", "optional a:scalar -> Unit"},
     .summary = "Gives the terminal to a job, by its number or first letters, or to the latest.",
     .example = "fg 1 ? echo 'only the prompt has jobs'",
     .output = "only the prompt has jobs\n",
     .body = foreground_job},
    {.signature = {"bg", "optional a:scalar -> Unit"},
     .summary = "Lets a stopped job go on in the background.",
     .example = "bg ? echo 'only the prompt has jobs'",
     .output = "only the prompt has jobs\n",
     .body = background_job},
    {.signature = {"kill-job", "optional a:scalar -> Unit"},
     .summary = "Ends a job and all its processes, and runs its cleanups.",
     .example = "jobs | each { |job| kill-job $job[job] }",
     .output = "",
     .body = kill_job},
});

} // namespace

std::span<const vm::Builtin> jobs_builtins() {
  return job_entries;
}

} // namespace leat::library
