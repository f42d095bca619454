#include "cli/piped_session.hpp"

#include "shell/input.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "syntax/parser.hpp"

namespace leat::cli {

namespace {

class UnitReader {
public:
  explicit UnitReader(shell::Shell& shell) : input_(shell) {}

  /// Null at the end of the input.
  SourcePtr next() {
    std::string text;
    SourcePtr unit;
    while (append_line(text)) {
      unit = std::make_shared<SourceFile>("<input>", text);
      if (!syntax::parse(unit).incomplete) {
        break;
      }
    }
    return unit;
  }

private:
  bool append_line(std::string& text) {
    const std::size_t size_before = text.size();
    while (!unread_.empty() || !(unread_ = input_.next()).empty()) {
      const std::size_t line_end = unread_.find('\n');
      const std::size_t taken = line_end == std::string_view::npos ? unread_.size() : line_end + 1;
      text += unread_.substr(0, taken);
      unread_.remove_prefix(taken);
      if (text.ends_with('\n')) {
        break;
      }
    }
    return text.size() > size_before;
  }

  shell::Input input_;
  std::string_view unread_;
};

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
