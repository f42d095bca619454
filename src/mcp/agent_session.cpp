#include "mcp/agent_session.hpp"

#include "os/signals.hpp"
#include "shell/remote/outcome_transfer.hpp"
#include "wire/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace leat::mcp {
namespace {

/// How long a stopped run gets for its cleanups, before its engine is killed.
constexpr std::chrono::seconds stopping_time{4};

constexpr double longest_timeout_seconds = 30 * 24 * 3600;
constexpr std::size_t transcript_limit = 1000;
constexpr int timed_out_status = 124;
constexpr int cancelled_status = 130;

constexpr std::string_view fresh_engine =
    "The session's bindings, folder and variables are back as they began; its pins and transcript "
    "are kept.";

} // namespace

AgentSession::AgentSession(const SessionServices& services, std::string name, wire::Seed seed,
                           std::vector<std::string> environment)
    : services_(services), name_(std::move(name)), seed_(std::move(seed)),
      environment_(std::move(environment)) {}

void AgentSession::enqueue(Run run) {
  queue_.push_back(std::move(run));
  start_next();
}

void AgentSession::start_next() {
  if (progress_ || queue_.empty()) {
    return;
  }
  const Run& run = queue_.front();
  const std::size_t limit = services_.settings.output_limit;
  const std::chrono::duration<double> timeout(
      std::min(run.timeout_seconds, longest_timeout_seconds));
  progress_ = {BoundedText(limit), BoundedText(limit),
               os::Clock::now() + std::chrono::duration_cast<os::Clock::duration>(timeout)};
  try {
    if (!engine_) {
      engine_ = std::make_shared<EngineProcess>(environment_);
      engine_->channel().send(wire::own_hello(false, services_.builtins));
      engine_->channel().send(wire::Attach{seed_});
    }
    const std::string name = run.check_only ? "source" : fmt::format("run-{}", ++units_);
    engine_->channel().send(
        wire::RunUnit{name, run.source, run.check_only, static_cast<std::uint32_t>(limit)});
  } catch (const Failure& failure) {
    engine_.reset();
    end_run({.status = failure.status, .diagnostics = {failure.diagnostic}});
  }
}

void AgentSession::cancel(std::uint64_t ticket) {
  const auto found = std::ranges::find(queue_, ticket, &Run::ticket);
  if (found == queue_.end()) {
    return;
  }
  if (found == queue_.begin()) {
    stop(Stop::cancelled);
    return;
  }
  const Run run = std::move(*found);
  queue_.erase(found);
  run.on_end({.status = cancelled_status, .notice = "The run was cancelled before it began."});
}

void AgentSession::stop(Stop reason) {
  if (progress_->stop == Stop::none) {
    progress_->stop = reason;
    progress_->alarm = os::Clock::now() + stopping_time;
    engine_->channel().send(wire::Cancel{});
  }
}

void AgentSession::hang_up() {
  if (engine_) {
    engine_->hang_up();
  }
}

void AgentSession::close() {
  engine_.reset();
  progress_.reset();
  for (const Run& run : std::exchange(queue_, {})) {
    run.on_end({.status = cancelled_status, .notice = "The session was cancelled."});
  }
  for (const std::function<void()>& action : std::exchange(idle_actions_, {})) {
    action();
  }
}

void AgentSession::when_idle(std::function<void()> action) {
  if (is_idle()) {
    action();
  } else {
    idle_actions_.push_back(std::move(action));
  }
}

void AgentSession::add_interests(std::vector<pollfd>& interests) const {
  if (engine_) {
    interests.push_back(engine_->channel().read_interest());
    interests.push_back(engine_->channel().write_interest());
  }
}

std::optional<os::Clock::time_point> AgentSession::next_alarm() const {
  return progress_ ? std::optional(progress_->alarm) : std::nullopt;
}

void AgentSession::advance() {
  if (engine_) {
    read_messages();
  }
  if (!progress_ || os::Clock::now() < progress_->alarm) {
    return;
  }
  if (progress_->stop == Stop::none) {
    stop(Stop::timeout);
    return;
  }
  RunReport report = stopped_report();
  report.notice += " It would not stop, so its engine was killed.";
  lose_engine(std::move(report));
}

void AgentSession::read_messages() {
  const std::shared_ptr<EngineProcess> engine = engine_;
  wire::Channel& channel = engine->channel();
  try {
    channel.write_backlog();
    channel.read_more();
    while (std::optional<wire::Message> message = channel.next()) {
      receive(std::move(*message));
    }
  } catch (const wire::Malformed& problem) {
    lose_engine({.status = 1, .notice = fmt::format("The engine sent {}.", problem.what())});
    return;
  } catch (const Failure& failure) {
    // An event could not be added to the audit file, so the engine may do no more.
    lose_engine({.status = failure.status,
                 .diagnostics = {failure.diagnostic},
                 .notice = "The engine was ended."});
    return;
  }
  if (channel.has_ended()) {
    const os::ExitStatus exit = engine->finish();
    const std::string how = exit.signal != 0 ? "died of " + os::signal_name(exit.signal)
                                             : fmt::format("exited with status {}", exit.status);
    lose_engine({.status = std::max(exit.status, 1), .notice = fmt::format("The engine {}.", how)});
  }
}

void AgentSession::receive(wire::Message message) {
  if (const auto* output = std::get_if<wire::Output>(&message)) {
    if (progress_) {
      (output->is_errors ? progress_->errors : progress_->output).append(output->bytes);
    }
  } else if (const auto* audited = std::get_if<wire::Audited>(&message)) {
    services_.audit.record(audited->event);
  } else if (auto* question = std::get_if<wire::Ask>(&message)) {
    serve_door(std::move(*question));
  } else if (auto* finished = std::get_if<wire::Finished>(&message)) {
    wire::require(progress_.has_value(), "a result that nobody asked for");
    // After a signal the engine ends itself, and that end is what is reported.
    if (!std::holds_alternative<wire::Signalled>(finished->ending)) {
      end_run(report_of(std::move(*finished)));
    }
  } else {
    wire::require(std::holds_alternative<wire::Hello>(message) ||
                      std::holds_alternative<wire::Alive>(message),
                  "a message out of its turn");
  }
}

void AgentSession::serve_door(wire::Ask question) {
  const auto answer = [engine = std::weak_ptr(engine_),
                       ticket = question.ticket](const shell::Outcome& outcome) {
    if (const std::shared_ptr<EngineProcess> asker = engine.lock()) {
      wire::Packer packer;
      wire::Ending ending = shell::remote::pack_outcome(packer, outcome);
      asker->channel().send(wire::Answer{ticket, packer.finish(), std::move(ending)});
    }
  };
  const wire::Unpacker unpacker(std::move(question.store), services_.builtins);
  try {
    services_.serve_door({*this, question.topic, unpacker.unpack(question.request),
                          std::move(question.fork), answer});
  } catch (const Failure& failure) {
    answer(failure);
  }
}

RunReport AgentSession::report_of(wire::Finished finished) const {
  const wire::Unpacker unpacker(std::move(finished.store), services_.builtins);
  shell::Outcome outcome = shell::remote::unpack_outcome(unpacker, finished.ending);
  RunReport report{.status = shell::exit_status(outcome)};
  if (const auto* showed = std::get_if<wire::Showed>(&finished.ending)) {
    const std::uint64_t left_out = static_cast<std::uint64_t>(showed->size) - showed->text.size();
    report.type = showed->type;
    report.shown_value = left_out == 0 ? showed->text : showed->text + cut_mark(left_out);
    if (showed->value) {
      report.value = std::get<shell::Finished>(outcome).value;
    }
  } else if (auto* refused = std::get_if<shell::Refused>(&outcome)) {
    report.diagnostics = std::move(refused->diagnostics);
  } else if (auto* failure = std::get_if<Failure>(&outcome)) {
    report.diagnostics = {std::move(failure->diagnostic)};
  } else if (std::holds_alternative<shell::Exit>(outcome)) {
    report.notice = "`exit` or `exec` ended the run; the session goes on.";
  } else if (std::holds_alternative<shell::Cancelled>(outcome)) {
    return stopped_report();
  }
  return report;
}

RunReport AgentSession::stopped_report() const {
  if (progress_->stop == Stop::timeout) {
    return {.status = timed_out_status,
            .notice = fmt::format("The run timed out after {} s, and its processes were ended; a "
                                  "larger `timeout` allows more.",
                                  queue_.front().timeout_seconds)};
  }
  return {.status = cancelled_status, .notice = "The run was cancelled."};
}

void AgentSession::lose_engine(RunReport report) {
  if (engine_) {
    std::exchange(engine_, nullptr)->kill();
  }
  report.notice += fmt::format(" {}", fresh_engine);
  if (progress_) {
    end_run(std::move(report));
  } else {
    pending_notice_ = "Before this run: " + report.notice;
  }
}

void AgentSession::end_run(RunReport report) {
  Run run = std::move(queue_.front());
  queue_.pop_front();
  report.source = std::move(run.source);
  report.only_checked = run.check_only;
  report.output = progress_->output.text();
  report.errors = progress_->errors.text();
  progress_.reset();
  if (!pending_notice_.empty()) {
    report.notice = std::exchange(pending_notice_, {}) + " " + report.notice;
  }
  if (!run.check_only) {
    transcript.push_back(report);
    if (transcript.size() > transcript_limit) {
      transcript.pop_front();
    }
  }
  run.on_end(report);
  start_next();
  if (is_idle()) {
    for (const std::function<void()>& action : std::exchange(idle_actions_, {})) {
      action();
    }
  }
}

} // namespace leat::mcp
