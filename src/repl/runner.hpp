// Runs entries and the user's blocks as jobs, and tells the user how they went.
#pragma once

#include "program/source_index.hpp"
#include "shell/jobs/interactive.hpp"
#include "shell/jobs/job_table.hpp"
#include "shell/jobs/terminal.hpp"
#include "shell/outcome.hpp"
#include "shell/shell.hpp"

#include <optional>
#include <string>
#include <vector>

namespace leat::repl {

class Runner {
public:
  /// The shell's context is the session's, to which each job hands its changes.
  Runner(shell::Shell& shell, shell::Terminal& terminal, shell::JobTable& jobs);

  /// Runs a typed entry, and shows its value or its failure.
  shell::Outcome run_entry(const std::string& text);

  /// Runs a file that sets the session up. A missing one is no fault.
  void run_setup_file(const std::string& path);
  void run_setup(program::IndexedFile file);

  /// Nothing if the block did not finish. Keys that are typed meanwhile are not echoed, unless the
  /// block needs the terminal and `may_interact` is set.
  std::optional<Value> run_block(const Value& block, std::string name, bool may_interact);

  void tell(const std::vector<shell::JobReport>& news);
  void warn(const std::string& message);

  /// Undoes the switches that a program may have thrown by writing to the terminal.
  void reset_display() const;

  bool has_exit() const { return exit_.has_value(); }

  /// The status of an `exit` that has run since the last call.
  std::optional<int> take_exit();

private:
  shell::Outcome run_job(shell::JobPlan plan);
  shell::Outcome run_unit(program::IndexedFile file, std::string name);
  void present(const shell::Outcome& outcome);
  void show_value(const shell::Finished& finished);

  shell::Shell& shell_;
  shell::Terminal& terminal_;
  shell::JobTable& jobs_;
  std::optional<int> exit_;
};

} // namespace leat::repl
