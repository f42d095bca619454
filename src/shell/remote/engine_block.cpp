#include "shell/remote/engine_block.hpp"

#include "shell/remote/outcome_transfer.hpp"
#include "shell/remote/scope_transfer.hpp"
#include "shell/shell.hpp"
#include "shell/stray_groups.hpp"

#include <unistd.h>

#include <utility>

namespace leat::shell::remote {
namespace {

Streams planned_streams(Link& link, const wire::StreamPlan& plan,
                        const std::shared_ptr<CaptureSink>& capture) {
  const auto& [framed, merged, captured, input_name, input_has_producers] = plan;
  if (framed) {
    link.frame_streams(merged);
  }
  Streams streams = Streams::standard();
  streams.input = std::make_shared<Source>(STDIN_FILENO, input_name);
  if (input_has_producers) {
    streams.input->confirm_end = [&link](Shell& reader) {
      link.ask(reader, {.topic = wire::Topic::end_of_input});
    };
  }
  if (captured) {
    streams.output = capture;
  }
  if (merged) {
    streams.errors = streams.output;
  }
  return streams;
}

void send_captured(Link& link, std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += wire::chunk_size) {
    link.send(wire::Output{false, std::string(bytes.substr(at, wire::chunk_size))});
  }
}

void send_outcome(Link& link, Session& session, const wire::Unpacker& request,
                  const Outcome& outcome) {
  try {
    wire::Packer packer(request.sources());
    wire::Ending ending = pack_outcome(packer, outcome);
    link.finish(
        wire::Finished{packer.finish(), std::move(ending), fixings_of(session, unit_ids(request))});
  } catch (const wire::Unsendable&) {
    send_outcome(link, session, request,
                 Failure(failures::wire, "the result holds a handle or a capability, which cannot "
                                         "leave the process that made it"));
  } catch (const Failure& too_large) {
    send_outcome(link, session, request, too_large);
  }
}

} // namespace

void serve_block(Link& link, const vm::BuiltinTable& builtins, wire::RunBlock request,
                 const std::shared_ptr<Cancellation>& cancellation) {
  const wire::Unpacker unpacker(std::move(request.store), builtins);
  const Value block = unpacker.unpack_block(request.block);
  const auto capture = std::make_shared<CaptureSink>();
  Scope scope{.streams = planned_streams(link, request.streams, capture),
              .stage_depth = request.stage_depth};
  // A nearby engine's programs stay in its process group, where the front end can find them.
  if (request.streams.framed) {
    scope.strays = std::make_shared<StrayGroups>();
  }
  Session session(builtins, options_of(request.scope));
  Shell shell(session, scope, cancellation);
  shell.stopping().take_signals();

  Outcome outcome = outcome_of(shell, [&] {
    install_scope(shell, unpacker, request.scope,
                  [&link](const os::AuditEvent& event) { link.send(wire::Audited{event}); });
    return shell.machine().apply(block);
  });
  outcome = session.end(shell, std::move(outcome));
  const bool was_stopped =
      std::holds_alternative<Cancelled>(outcome) || std::holds_alternative<Interrupted>(outcome);
  if (was_stopped && scope.strays) {
    scope.strays->end();
  }
  send_captured(link, capture->take().as_text());
  send_outcome(link, session, unpacker, outcome);
}

} // namespace leat::shell::remote
