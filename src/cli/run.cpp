#include "cli/run.hpp"

#include "cli/piped_session.hpp"
#include "library/library.hpp"
#include "os/signals.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <unistd.h>

#include <csignal>

namespace leat::cli {

namespace {

using shell::Outcome;
using shell::Shell;

program::IndexedFile unnamed_source(std::string name, std::string text) {
  return {.source = std::make_shared<SourceFile>(std::move(name), std::move(text))};
}

bool went_well(const Outcome& outcome) {
  return std::holds_alternative<shell::Finished>(outcome);
}

/// The script itself is read before any grant applies.
program::IndexedFile read_script(Shell& shell, const Invocation& invocation) {
  if (invocation.mode == Invocation::Mode::command) {
    return unnamed_source("-c", invocation.source);
  }
  const bool is_file = invocation.mode == Invocation::Mode::file;
  return shell::open_script(shell, is_file ? invocation.source : "-");
}

Outcome run_script(Shell& shell, const Invocation& invocation, program::IndexedFile script) {
  if (invocation.mode != Invocation::Mode::command) {
    return shell.session().run(shell, std::move(script), check::UnitKind::script);
  }
  Outcome outcome = shell.session().run(shell, std::move(script), check::UnitKind::command);
  if (const auto* finished = std::get_if<shell::Finished>(&outcome)) {
    return shell::outcome_of(shell, [&] {
      shell::show(shell, *finished);
      return Value();
    });
  }
  return outcome;
}

Outcome run_invocation(Shell& shell, const Invocation& invocation, const Prompt& prompt) {
  const bool is_interactive = shell.session().options().interactive;
  const bool is_session = invocation.session && invocation.mode == Invocation::Mode::standard_input;
  program::IndexedFile script;
  Outcome start = shell::outcome_of(shell, [&] {
    if (!is_interactive && !is_session) {
      script = read_script(shell, invocation);
    }
    shell.change_context().oversight = shell::oversight_from(invocation.oversight);
    return Value();
  });
  if (auto* failure = std::get_if<Failure>(&start)) {
    return shell::Refused{{std::move(failure->diagnostic)}};
  }
  if (is_interactive) {
    return prompt.run(shell, invocation.login);
  }
  shell.stopping().take_signals();
  if (invocation.login) {
    for (const std::string& statement : prompt.login_statements(shell)) {
      start = shell.session().run(shell, unnamed_source("-l", statement), check::UnitKind::script);
      if (std::holds_alternative<shell::Interrupted>(start)) {
        return start;
      }
      shell::report(shell, start);
    }
  }
  return shell.session().end(shell, is_session ? run_piped_session(shell)
                                               : run_script(shell, invocation, std::move(script)));
}

int conclude(Shell& shell, const Outcome& outcome) {
  shell::report(shell, outcome);
  shell.flush_quietly();
  if (const auto* interrupt = std::get_if<shell::Interrupted>(&outcome)) {
    os::die_of(interrupt->signal);
  }
  // One that came during a cleanup, and so had to wait, still counts.
  if (const os::Interrupts latest = os::interrupts(); latest.count > 0) {
    os::die_of(latest.signal);
  }
  if (std::holds_alternative<shell::OutputClosed>(outcome)) {
    os::die_of(SIGPIPE);
  }
  return shell::exit_status(outcome);
}

} // namespace

int run(const Invocation& invocation, const Prompt& prompt) {
  if (invocation.mode == Invocation::Mode::help) {
    return print(usage());
  }
  if (invocation.mode == Invocation::Mode::version) {
    return print("leat " LEAT_VERSION "\n");
  }
  os::prepare_signals();
  shell::Options options = shell::Options::from_environment();
  options.trace = invocation.trace;
  options.interactive = invocation.mode == Invocation::Mode::standard_input &&
                        invocation.source.empty() && ::isatty(STDIN_FILENO) == 1;
  shell::Session session(library::builtins(), options);
  Shell shell(
      session,
      {.context = {.arguments = std::make_shared<std::vector<std::string>>(invocation.arguments)},
       .streams = shell::Streams::standard()});
  return conclude(shell, run_invocation(shell, invocation, prompt));
}

int run_with_shell(int (*subcommand)(Shell&, Arguments), Arguments arguments) {
  os::prepare_signals();
  shell::Session session(library::builtins(), shell::Options::from_environment());
  Shell shell(session, {.streams = shell::Streams::standard()});
  int status = 0;
  const Outcome outcome = shell::outcome_of(shell, [&] {
    status = subcommand(shell, arguments);
    return Value();
  });
  return conclude(shell, session.end(shell, went_well(outcome) ? shell::Exit{status} : outcome));
}

} // namespace leat::cli
