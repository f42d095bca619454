#include "shell/outcome.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "codec/table.hpp"
#include "shell/shell.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <csignal>
#include <new>

namespace leat::shell {

namespace {

constexpr int status_refused = 2;

std::string terminal_table(const Shell& shell, const Sink& sink, const Value& value) {
  winsize window{};
  ::ioctl(sink.descriptor(), TIOCGWINSZ, &window);
  return codec::table_text(
      value,
      {.width = window.ws_col, .bold_header = shell.context().wants_colour(sink.is_terminal())});
}

bool is_tabular(const Value& value) {
  return (value.is(ValueKind::list) && !value.items().empty()) ||
         (value.is(ValueKind::record) && !value.keys().empty());
}

} // namespace

Outcome outcome_of(Shell& shell, const std::function<Value()>& body) {
  Outcome outcome;
  try {
    try {
      outcome = Finished{.value = body()};
    } catch (const Exit& exit) {
      outcome = exit;
    }
    shell.flush();
    shell.poll();
  } catch (Failure& failure) {
    return std::move(failure);
  } catch (const Interrupted& interrupt) {
    return interrupt;
  } catch (const Cancelled& cancelled) {
    return cancelled;
  } catch (const OutputClosed& closed) {
    return closed;
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const vm::Abort&) {
    return Failure(failures::expired, "a `ctl` operation was used outside its `handle`");
  }
  return outcome;
}

int exit_status(const Outcome& outcome) {
  struct Status {
    int operator()(const Finished& /*finished*/) const { return 0; }

    int operator()(const Refused& /*refused*/) const { return status_refused; }

    int operator()(const Failure& failure) const { return failure.status; }

    int operator()(const Exit& exit) const { return exit.status; }

    int operator()(const Interrupted& interrupt) const { return 128 + interrupt.signal; }

    int operator()(const Cancelled& /*cancelled*/) const { return 128 + SIGTERM; }

    int operator()(const OutputClosed& /*closed*/) const { return 128 + SIGPIPE; }
  };

  return std::visit(Status(), outcome);
}

void report(Shell& shell, const Diagnostic& diagnostic) {
  Sink& errors = *shell.scope().streams.errors;
  shell.flush_quietly();
  try {
    errors.append(render(diagnostic, shell.context().wants_colour(errors.is_terminal())), &shell);
  } catch (...) {
    shell.stopping().put_back(std::current_exception());
  }
}

void report(Shell& shell, const Outcome& outcome) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) {
    report(shell, failure->diagnostic);
  } else if (const auto* refused = std::get_if<Refused>(&outcome)) {
    for (const Diagnostic& diagnostic : refused->diagnostics) {
      report(shell, diagnostic);
    }
  }
}

void show(Shell& shell, const Finished& finished) {
  const Value& value = finished.value;
  Output& output = shell.output();
  if (value.is_unit()) {
    return;
  }
  std::string text;
  if (value.kind() >= ValueKind::closure && !finished.type.nodes.empty()) {
    text = types::print(finished.type);
  } else if (is_tabular(value) && output.is_terminal()) {
    text = terminal_table(shell, *output.sink(), value);
  } else {
    text = codec::display(value);
  }
  output.write(text);
  if (!text.ends_with('\n')) {
    output.write('\n');
  }
  output.flush();
}

} // namespace leat::shell
