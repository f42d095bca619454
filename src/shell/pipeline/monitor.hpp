// Watches a pipeline's stages until they have all ended: reaps its programs, drains their output
// into captures, and stops a stage that writes after its reader has finished.
#pragma once

#include "os/doorbell.hpp"
#include "shell/drain.hpp"
#include "shell/pipeline/stage.hpp"

#include <poll.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

namespace leat::shell {

/// It works on the thread that waits for it, unless it is given one of its own.
class Monitor {
public:
  explicit Monitor(std::span<Stage> stages) : stages_(stages) {}

  /// For `descriptor_for`, while the programs are being started.
  std::vector<Drain>& drains() { return drains_; }

  /// Comes once the programs have started. Gives whether any has output to drain.
  bool start_draining();

  /// Needed if anything must be watched while the calling thread runs a stage.
  void start_thread();

  // For the thread that runs a stage written in leat.

  /// `stop` may be called from any thread until the next call, which may give none.
  void set_stop(Stage& stage, std::function<void()> stop);
  void stage_returned(Stage& stage, std::exception_ptr ending);

  /// Waits until every stage before this position has settled.
  void wait_for_stages(Shell& shell, std::size_t end);

  /// Waits for all the stages, and for the end of their output.
  void wait(Shell& shell);

  /// Ends the stages for this reason and waits for them, whatever else happens meanwhile.
  void abandon(const std::exception_ptr& reason) noexcept;

  /// Set if output could not be stored, which ends the stages.
  const std::exception_ptr& trouble() const { return trouble_; }

private:
  bool is_done() const;
  void run(Shell* shell, const std::function<bool()>& is_enough);
  void wait_for_lone_program(Shell& shell);
  void poll_everything(Shell* shell);
  void let_go_of_late_output();
  void settle_stages();
  bool settle(std::size_t position);
  static void reader_finished(Stage& producer);
  bool has_ended(Stage& stage);
  void cut_off(Stage& stage);
  void end_stages(std::span<Stage> stages, const std::exception_ptr& reason);

  std::span<Stage> stages_;
  std::vector<Drain> drains_;
  std::vector<pollfd> polled_;
  std::exception_ptr trouble_;
  /// Once the stages have settled: when to stop waiting for output from what they left running.
  std::optional<os::Clock::time_point> end_of_patience_;
  bool is_ending_ = false;

  std::mutex mutex_;
  std::exception_ptr abandoned_for_;
  os::Doorbell doorbell_;
  std::thread thread_;
  os::Event done_;
};

} // namespace leat::shell
