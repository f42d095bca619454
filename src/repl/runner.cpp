#include "repl/runner.hpp"

#include "base/text.hpp"
#include "repl/advice/outline.hpp"
#include "repl/configuration.hpp"
#include "repl/display/result.hpp"
#include "shell/modules.hpp"
#include "shell/session.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace leat::repl {
namespace {

constexpr std::string_view usual_display =
    "\x1b[?1047l"                                   // The main screen,
    "\0337\x1b[r\0338"                              // all of which scrolls,
    "\x1b[0m\x1b(B\x0f"                             // in plain letters,
    "\x1b[?25h\x1b[?7h\x1b[4l"                      // with a cursor that wraps and overwrites,
    "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l"; // and no reports of the mouse or the focus.

/// Carets under the whole of an entry add nothing, and nor does advice on allowing its status.
Diagnostic briefly(Diagnostic diagnostic) {
  const Location place = diagnostic.labels.size() == 1 ? diagnostic.labels[0].location : Location();
  if (!place.file) {
    return diagnostic;
  }
  const std::string_view entry = place.file->text();
  if (place.file->text(place.span) == entry.substr(0, entry.find_last_not_of(" &") + 1)) {
    diagnostic.labels.clear();
    diagnostic.hint = diagnostic.code == failures::program_failed.id ? "" : diagnostic.hint;
  }
  return diagnostic;
}

} // namespace

Runner::Runner(shell::Shell& shell, shell::Terminal& terminal, shell::JobTable& jobs)
    : shell_(shell), terminal_(terminal), jobs_(jobs) {}

shell::Outcome Runner::run_job(shell::JobPlan plan) {
  plan.scope = {.context = shell_.context(), .streams = shell::Streams::standard()};
  shell::Outcome outcome = jobs_.run_in_foreground(std::move(plan), shell_.change_context());
  if (const auto* exit = std::get_if<shell::Exit>(&outcome)) {
    exit_ = exit->status;
  }
  return outcome;
}

shell::Outcome Runner::run_unit(program::IndexedFile file, std::string name) {
  return run_job({.text = std::move(name), .body = [file = std::move(file)](shell::Shell& own) {
                    return own.session().run(own, file, check::UnitKind::session);
                  }});
}

shell::Outcome Runner::run_entry(const std::string& text) {
  shell::Outcome outcome = run_unit({.source = entry_source(text)}, text);
  terminal_.restore();
  reset_display();
  present(outcome);
  return outcome;
}

void Runner::run_setup_file(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0 && errno == ENOENT) {
    return;
  }
  if (auto file = shell::read_source(shell_, path)) {
    run_setup(std::move(*file));
  } else {
    warn(fmt::format("cannot read {}: {}", path, file.error()));
  }
}

void Runner::run_setup(program::IndexedFile file) {
  const std::string name = file.source->name();
  const shell::Outcome outcome = run_unit(std::move(file), name);
  terminal_.keep_key_settings(terminal_.modes());
  terminal_.restore();
  shell::report(shell_, outcome);
}

std::optional<Value> Runner::run_block(const Value& block, std::string name, bool may_interact) {
  if (terminal_abilities(shell_.context()).escapes) {
    terminal_.set_modes(terminal_.key_modes(true));
  }
  const shell::Outcome outcome = run_job({
      .text = std::move(name),
      .body =
          [block](shell::Shell& own) {
            return shell::outcome_of(own, [&] { return own.machine().apply(block); });
          },
      .modes = may_interact ? std::optional(terminal_.usual_modes()) : std::nullopt,
  });
  if (const auto* finished = std::get_if<shell::Finished>(&outcome)) {
    return finished->value;
  }
  terminal_.restore();
  present(outcome);
  return std::nullopt;
}

void Runner::present(const shell::Outcome& outcome) {
  if (const auto* finished = std::get_if<shell::Finished>(&outcome)) {
    show_value(*finished);
    return;
  }
  const Abilities abilities = terminal_abilities(shell_.context());
  if (std::holds_alternative<shell::Interrupted>(outcome)) {
    // The terminal has echoed `^C` or `^Z`, which needs no mark.
    terminal_.write(abilities.escapes ? Screen().abandon(window_size(terminal_)) : "\n");
  } else if (abilities.escapes && !std::holds_alternative<shell::Exit>(outcome)) {
    terminal_.write(Screen().begin(window_size(terminal_), abilities.colour));
  }
  if (const auto* failure = std::get_if<Failure>(&outcome)) {
    shell::report(shell_, briefly(failure->diagnostic));
  } else {
    shell::report(shell_, outcome);
  }
}

void Runner::show_value(const shell::Finished& finished) {
  const Value& value = finished.value;
  if (value.is_unit()) {
    return;
  }
  shell_.session().bind("it", value, finished.type);
  const bool is_opaque = value.kind() >= ValueKind::closure;
  const shell::Outcome shown = shell::outcome_of(shell_, [&] {
    if (is_opaque || !shell_.output().is_terminal()) {
      shell::show(shell_, finished);
    } else {
      shell_.output().write(
          result_text(value, window_size(terminal_), terminal_abilities(shell_.context()).colour));
    }
    return Value();
  });
  shell::report(shell_, shown);
}

void Runner::tell(const std::vector<shell::JobReport>& news) {
  for (const shell::JobReport& job : news) {
    if (!job.was_watched) {
      terminal_.write(job.notice());
    }
    // `fg` raises a failure as its own.
    const bool has_value = std::holds_alternative<shell::Finished>(job.outcome);
    if (job.state == shell::JobState::done && (has_value || !job.was_watched)) {
      present(job.outcome);
    }
  }
}

void Runner::warn(const std::string& message) {
  terminal_.write(fmt::format("leat: {}\n", escape_controls(message)));
}

void Runner::reset_display() const {
  if (terminal_abilities(shell_.context()).escapes) {
    terminal_.write(usual_display);
  }
}

std::optional<int> Runner::take_exit() {
  return std::exchange(exit_, std::nullopt);
}

} // namespace leat::repl
