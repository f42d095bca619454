#include "cli/piped_session.hpp"

#include "cli/unit_reader.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

namespace leat::cli {

namespace {

/// Reports what the session can go on after, and throws the rest.
struct Conclusion {
  shell::Shell& shell;

  void operator()(const shell::Finished& finished) const {
    shell::show(shell, finished);
    if (!finished.value.is_unit()) {
      shell.session().bind("it", finished.value, finished.type);
    }
  }

  void operator()(const shell::Refused& refused) const { shell::report(shell, refused); }

  void operator()(const Failure& failure) const { shell::report(shell, failure.diagnostic); }

  template <typename Ending>
  void operator()(const Ending& ending) const {
    throw Ending(ending);
  }
};

} // namespace

shell::Outcome run_piped_session(shell::Shell& shell) {
  return shell::outcome_of(shell, [&] {
    UnitReader reader(shell);
    while (SourcePtr unit = reader.next()) {
      std::visit(Conclusion{shell},
                 shell.session().run(shell, {.source = std::move(unit)}, check::UnitKind::session));
    }
    return Value();
  });
}

} // namespace leat::cli
