#include "mcp/doors.hpp"

#include "base/text.hpp"
#include "mcp/host.hpp"
#include "shell/words.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "wire/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::mcp {
namespace {

Failure no_such_pin(const AgentSession& session, std::string_view key) {
  std::vector<std::string_view> keys;
  for (const auto& [name, value] : session.pins) {
    keys.emplace_back(name);
  }
  const std::optional<std::string_view> near = nearest_name(key, keys);
  return {failures::missing_key, fmt::format("pins: nothing is pinned as `{}`", excerpt(key)),
          near ? fmt::format("did you mean `{}`?", excerpt(*near))
               : "the keys are given by: pins `list"};
}

Value serve_pins(AgentSession& session, std::string_view tag, const Value& payload) {
  if (tag == "set") {
    session.pins[std::string(payload.field("key").as_text())] = payload.field("value");
    return {};
  }
  if (tag == "list") {
    Value keys = Value::empty_list();
    for (const auto& [key, value] : session.pins) {
      push_back(keys, Value::string(key));
    }
    return keys;
  }
  const auto pin = session.pins.find(payload.as_text());
  if (tag == "clear") {
    if (pin != session.pins.end()) {
      session.pins.erase(pin);
    }
    return {};
  }
  if (pin == session.pins.end()) {
    throw no_such_pin(session, payload.as_text());
  }
  return pin->second;
}

/// Diagnostics are what a terminal would have shown on the standard error.
std::string errors_of(const RunReport& report) {
  std::string errors = report.errors;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    errors += render(diagnostic, false);
  }
  return errors;
}

Value serve_transcript(const AgentSession& session, std::int64_t count) {
  if (count < 0) {
    throw Failure(failures::bad_argument,
                  fmt::format("transcript: cannot give the last {} runs", count),
                  "the count is 0 or more");
  }
  const std::deque<RunReport>& reports = session.transcript;
  Value runs = Value::empty_list();
  for (std::size_t at = reports.size() - std::min(reports.size(), static_cast<std::size_t>(count));
       at < reports.size(); ++at) {
    push_back(runs, make_record({{"source", Value::string(reports[at].source)},
                                 {"status", Value::integer(reports[at].status)},
                                 {"stdout", Value::string(reports[at].output)},
                                 {"stderr", Value::string(errors_of(reports[at]))}}));
  }
  return runs;
}

void send_errand(const Host& host, const std::shared_ptr<AgentSession>& child,
                 std::string_view source) {
  // The session owns its runs, so it outlives this callback.
  child->enqueue({.source = std::string(source),
                  .timeout_seconds = host.settings().timeout_seconds,
                  .on_end = [session = child.get()](const RunReport& report) {
                    if (report.status != 0) {
                      session->failed_errand = report;
                    }
                  }});
}

shell::Outcome read_reply(AgentSession& child) {
  if (const std::optional<RunReport> failed = std::exchange(child.failed_errand, {})) {
    Failure failure(failures::worker,
                    fmt::format("agents: what was sent to `{}` failed: {}", excerpt(child.name()),
                                failed->diagnostics.empty() ? failed->notice
                                                            : failed->diagnostics.front().message));
    failure.status = failed->status;
    if (!failed->diagnostics.empty()) {
      const Diagnostic& cause = failed->diagnostics.front();
      failure.diagnostic.labels = cause.labels;
      failure.diagnostic.labels.insert(failure.diagnostic.labels.begin(), Label());
      failure.diagnostic.hint = cause.hint;
    }
    return failure;
  }
  if (!child.reply) {
    return Failure(failures::worker,
                   fmt::format("agents: `{}` has nothing left to run, and gave no reply",
                               excerpt(child.name())),
                   "send it source that ends with: agents `reply VALUE");
  }
  return shell::Finished{make_record({{"reply", *child.reply}})};
}

void keep_reply(AgentSession& session, const Value& reply) {
  if (session.parent.empty()) {
    throw Failure(failures::bad_argument, "agents: this session has no parent to reply to",
                  "only a session that was made by agents `start can reply");
  }
  session.reply = reply;
  session.failed_errand.reset();
}

void serve_agents(Host& host, DoorRequest& door, std::string_view tag, const Value& payload) {
  Value result;
  if (tag == "read") {
    const std::shared_ptr<AgentSession> child = host.child_of(door.session, payload.as_text());
    child->when_idle(
        [session = child.get(), answer = std::move(door.answer)] { answer(read_reply(*session)); });
    return;
  }
  if (tag == "start") {
    wire::require(door.fork.has_value(), "a fork without its seed");
    host.start_child(door.session, std::string(payload.field("name").as_text()),
                     std::move(*door.fork));
  } else if (tag == "send") {
    send_errand(host, host.child_of(door.session, payload.field("to").as_text()),
                payload.field("source").as_text());
  } else if (tag == "reply") {
    keep_reply(door.session, payload);
  } else if (tag == "cancel") {
    host.cancel_child(host.child_of(door.session, payload.as_text()));
  } else {
    result = shell::list_of_texts(host.children_of(door.session));
  }
  door.answer(shell::Finished{std::move(result)});
}

} // namespace

void serve_door(Host& host, DoorRequest door) {
  wire::require(door.request.is(ValueKind::variant), "a request without a tag");
  const std::string_view tag = door.request.variant_tag().as_text();
  const Value& payload = door.request.payload();
  switch (door.topic) {
  case wire::Topic::pins:
    door.answer(shell::Finished{serve_pins(door.session, tag, payload)});
    return;
  case wire::Topic::transcript:
    door.answer(shell::Finished{serve_transcript(door.session, payload.as_int())});
    return;
  case wire::Topic::agents:
    serve_agents(host, door, tag, payload);
    return;
  case wire::Topic::end_of_input:
    break;
  }
  throw wire::Malformed("a question out of its turn");
}

} // namespace leat::mcp
