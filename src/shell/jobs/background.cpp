#include "shell/jobs/background.hpp"

#include "shell/jobs/interactive.hpp"
#include "shell/jobs/job_table.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <string>
#include <utility>

namespace leat::shell {

JobTable& jobs_of(Shell& shell) {
  JobTable* jobs = shell.session().part<Interactive>().jobs;
  if (jobs == nullptr) {
    throw Failure(failures::bad_argument, "there are no jobs without a prompt on a terminal",
                  "a script runs things side by side with `spawn { … }` and `await`");
  }
  return *jobs;
}

Value run_in_background(Shell& shell, Value block, const Location& location) {
  JobTable& jobs = jobs_of(shell);
  std::string text(location.file ? location.file->text(location.span) : "");
  text.erase(text.find_last_not_of("& \t") + 1);
  share(block);
  shell.flush();
  // The job outlives any capture or pipe that the statement stands in.
  const JobReport started = jobs.run_in_background({
      .text = std::move(text),
      .scope = {.context = shell.context(), .streams = Streams::standard()},
      .body =
          [block = std::move(block)](Shell& own) {
            return outcome_of(own, [&] { return own.machine().apply(block); });
          },
  });
  shell.errors().write(started.notice());
  shell.errors().end_message();
  return {};
}

} // namespace leat::shell
