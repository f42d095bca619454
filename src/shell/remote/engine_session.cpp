#include "shell/remote/engine_session.hpp"

#include "shell/remote/link.hpp"
#include "shell/remote/outcome_transfer.hpp"
#include "shell/remote/scope_transfer.hpp"
#include "shell/remote/seed.hpp"
#include "shell/shell.hpp"
#include "shell/stray_groups.hpp"
#include "shell/workers/task.hpp"
#include "wire/validation.hpp"

#include <unistd.h>

#include <utility>

namespace leat::shell::remote {
namespace {

/// A session's part, which only an engine fills in.
struct FrontEnd {
  Link* link = nullptr;
};

/// Keeps the start of what it is given, and counts the rest.
class StartSink final : public Sink {
public:
  StartSink(wire::Showed& showed, std::size_t limit) : showed_(showed), limit_(limit) {}

  void append(std::string_view bytes, Shell* /*shell*/) override {
    showed_.text += bytes.substr(0, limit_ - showed_.text.size());
    showed_.size += static_cast<std::int64_t>(bytes.size());
  }

private:
  wire::Showed& showed_;
  std::size_t limit_;
};

wire::Showed shown_form(Shell& shell, const Finished& finished, std::size_t limit) {
  wire::Showed showed{.type = finished.type.nodes.empty() ? "" : types::print(finished.type)};
  Streams streams = shell.scope().streams;
  streams.output = std::make_shared<StartSink>(showed, limit);
  shell.with_streams(std::move(streams), [&] {
    show(shell, finished);
    return Value();
  });
  return showed;
}

bool is_data(const Value& value) {
  try {
    wire::Packer packer;
    packer.pack(value);
    packer.drain();
    return packer.codes().empty();
  } catch (const wire::Unsendable&) {
    return false;
  }
}

Outcome check_only(Shell& shell, program::IndexedFile file) {
  Session& session = shell.session();
  check::Result result =
      session.check(session.request(shell, std::move(file), check::UnitKind::session));
  if (!result.unit) {
    return Refused{std::move(result.diagnostics)};
  }
  return Finished{{}, std::move(result.value_type)};
}

wire::Finished run_unit(Shell& shell, wire::RunUnit unit) {
  program::IndexedFile file{
      std::make_shared<const SourceFile>(std::move(unit.name), std::move(unit.source)), {}};
  Outcome outcome = unit.check_only
                        ? check_only(shell, std::move(file))
                        : shell.session().run(shell, std::move(file), check::UnitKind::session);
  std::optional<wire::Showed> showed;
  if (const auto* result = std::get_if<Finished>(&outcome)) {
    outcome = outcome_of(shell, [&] {
      showed = shown_form(shell, *result, unit.shown_limit);
      return result->value;
    });
  }
  wire::Packer packer;
  wire::Finished finished;
  if (const auto* result = std::get_if<Finished>(&outcome); result != nullptr && showed) {
    if (showed->size <= unit.shown_limit && is_data(result->value)) {
      showed->value = packer.pack(result->value);
    }
    finished.ending = std::move(*showed);
  } else {
    finished.ending = pack_outcome(packer, outcome);
  }
  finished.store = packer.finish();
  return finished;
}

/// Each unit has a shell of its own, since a cancellation is for good, and hands its context on.
void serve_unit(Link& link, Session& session, Scope& scope, Link::Request request) {
  auto* unit = std::get_if<wire::RunUnit>(&request.message);
  wire::require(unit != nullptr, "a message out of its turn");
  const auto strays = std::make_shared<StrayGroups>(scope.strays);
  Shell shell(session, {scope.context, scope.streams, nullptr, strays}, request.cancellation);
  shell.stopping().take_signals();
  wire::Finished finished = run_unit(shell, std::move(*unit));
  if (std::holds_alternative<wire::Cancelled>(finished.ending)) {
    outcome_of(shell, [&] {
      end_leftovers(shell, *strays);
      return Value();
    });
  }
  scope.context = shell.context();
  link.finish(std::move(finished));
}

} // namespace

void serve_session(Link& link, const vm::BuiltinTable& builtins, wire::Seed seed) {
  // No program of the session may reach the terminal of whoever started the front end.
  ::setsid();
  link.frame_streams(false);
  Session session(builtins, options_of(seed.scope));
  session.part<FrontEnd>().link = &link;
  Scope scope{.streams = Streams::standard(), .strays = std::make_shared<StrayGroups>()};
  scope.streams.input = std::make_shared<Source>();
  Shell shell(session, scope);
  plant_seed(shell, std::move(seed),
             [&link](const os::AuditEvent& event) { link.send(wire::Audited{event}); });
  scope.context = shell.context();
  shell.stopping().take_signals();
  while (std::optional<Link::Request> request = link.next_request()) {
    serve_unit(link, session, scope, std::move(*request));
    shell.stopping().take_signals();
  }
  session.end(shell, Cancelled{});
  scope.strays->end();
}

std::optional<Value> ask_front_end(Shell& shell, wire::Topic topic, const Value& request,
                                   std::optional<wire::Seed> fork) {
  Link* link = shell.session().part<FrontEnd>().link;
  if (link == nullptr) {
    return std::nullopt;
  }
  wire::Packer packer;
  wire::Slot slot = packer.pack(request);
  return link->ask(shell, {0, topic, packer.finish(), std::move(slot), std::move(fork)});
}

} // namespace leat::shell::remote
