// One session of the server: a queue of runs, and the engine that works through them. Whatever
// befalls the engine ends only the run at hand; the next one gets a new engine, from the same seed.
#pragma once

#include "base/diagnostic.hpp"
#include "mcp/bounded_text.hpp"
#include "mcp/engine_process.hpp"
#include "mcp/settings.hpp"
#include "os/waker.hpp"
#include "shell/outcome.hpp"
#include "value/value.hpp"
#include "vm/builtin.hpp"

#include <poll.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace leat::mcp {

struct RunReport {
  std::string source;
  bool only_checked = false;
  int status = 0;
  std::string output;
  std::string errors;
  /// Of a run that reached its end: its value as text, and itself if it is small data.
  std::string type;
  std::string shown_value;
  std::optional<Value> value;
  std::vector<Diagnostic> diagnostics;
  /// What the server has to add, such as that time ran out.
  std::string notice;
};

struct Run {
  /// Names the run to `cancel`.
  std::uint64_t ticket = 0;
  std::string source;
  bool check_only = false;
  double timeout_seconds = 0;
  std::function<void(const RunReport&)> on_end;
};

class AgentSession;

/// A request through a door, which may be answered at once or later.
struct DoorRequest {
  AgentSession& session;
  wire::Topic topic;
  Value request;
  std::optional<wire::Seed> fork;
  std::function<void(const shell::Outcome&)> answer;
};

/// What every session of a server shares.
struct SessionServices {
  const vm::BuiltinTable& builtins;
  const Settings& settings;
  shell::Oversight audit;
  /// It may throw a `Failure` instead of answering.
  std::function<void(DoorRequest)> serve_door;
};

class AgentSession {
public:
  AgentSession(const SessionServices& services, std::string name, wire::Seed seed,
               std::vector<std::string> environment);

  const std::string& name() const { return name_; }

  const std::vector<std::string>& environment() const { return environment_; }

  void enqueue(Run run);

  /// Stops the run, or takes it from the queue. It still gets its report.
  void cancel(std::uint64_t ticket);

  /// Comes before its destruction, so that several engines can clean up at once.
  void hang_up();

  /// Ends the engine, and reports every run as cancelled.
  void close();

  /// Calls it as soon as no run is left.
  void when_idle(std::function<void()> action);

  bool is_idle() const { return queue_.empty(); }

  // For the server's loop.

  void add_interests(std::vector<pollfd>& interests) const;
  std::optional<os::Clock::time_point> next_alarm() const;
  /// Does whatever has become due. It never waits.
  void advance();

  // What the doors keep.

  std::map<std::string, Value, std::less<>> pins;
  /// The latest runs, oldest first.
  std::deque<RunReport> transcript;
  /// Empty for a session that `agents` did not start.
  std::string parent;
  std::optional<Value> reply;
  /// Why the last run that the parent sent left no reply.
  std::optional<RunReport> failed_errand;

private:
  enum class Stop : std::uint8_t { none, timeout, cancelled };

  struct Progress {
    BoundedText output;
    BoundedText errors;
    os::Clock::time_point alarm;
    Stop stop = Stop::none;
  };

  void start_next();
  void stop(Stop reason);
  void read_messages();
  void receive(wire::Message message);
  void serve_door(wire::Ask question);
  RunReport report_of(wire::Finished finished) const;
  RunReport stopped_report() const;
  void lose_engine(RunReport report);
  void end_run(RunReport report);

  const SessionServices& services_;
  std::string name_;
  wire::Seed seed_;
  std::vector<std::string> environment_;
  std::shared_ptr<EngineProcess> engine_;
  /// The first is running, if there is `progress_`.
  std::deque<Run> queue_;
  std::optional<Progress> progress_;
  std::vector<std::function<void()>> idle_actions_;
  std::uint64_t units_ = 0;
  /// For the next report.
  std::string pending_notice_;
};

} // namespace leat::mcp
