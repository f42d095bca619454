#include "repl/prompt.hpp"

#include "repl/advice/language_advisor.hpp"
#include "repl/configuration.hpp"
#include "repl/editing/actions.hpp"
#include "repl/line_reader.hpp"
#include "repl/runner.hpp"
#include "shell/files.hpp"
#include "shell/jobs/signal_watcher.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <utility>

namespace leat::repl {
namespace {

using News = std::vector<shell::JobReport>;

Surroundings surroundings_of(shell::Shell& shell) {
  const auto value_of = [&shell](std::string_view name) -> std::optional<Value> {
    if (name != "ENV") {
      return shell.session().value_of(name);
    }
    Value variables = Value::empty_record();
    for (const std::string_view variable : shell.context().variables()) {
      const std::size_t equals = variable.find('=');
      set_field(variables, variable.substr(0, equals), Value::string(variable.substr(equals + 1)));
    }
    return variables;
  };
  return {.builtins = &shell.session().builtins(),
          .environment = shell.session().environment(),
          .load_module = shell::module_loader(shell),
          .value_of = value_of,
          .context = shell.context()};
}

/// Opening the file through the shell first lets a grant refuse it.
std::vector<std::string> read_history(shell::Shell& shell) {
  const auto file = shell::try_open_file(shell, history_path(shell.context()), O_RDONLY);
  return History(file ? os::descriptor_path(file->get()) : "").distinct_entries();
}

class Prompt {
public:
  Prompt(shell::Shell& shell, shell::Terminal& terminal, shell::JobTable& jobs)
      : shell_(shell), terminal_(terminal), jobs_(jobs), runner_(shell, terminal, jobs),
        settings_(shell.session().part<shell::Interactive>()) {
    settings_.jobs = &jobs;
    settings_.read_history = read_history;
    settings_.cell_folder = cell_folder(shell.context());
    settings_.grant_count = shell.context().oversight.grants().size();
    for (const Action& action : all_actions()) {
      settings_.action_names.push_back(action.name);
    }
  }

  shell::Outcome run(Options options) {
    if (options.login) {
      for (const std::string& statement : login_statements(shell_.context())) {
        runner_.run_setup({.source = entry_source(statement)});
      }
    }
    runner_.run_setup_file(rc_path(shell_.context()));
    history_ = History(history_path(shell_.context()));
    while (jobs_.ending_signal() == 0) {
      runner_.tell(jobs_.take_news());
      if (const std::optional<int> status = runner_.take_exit(); status && may_leave()) {
        return shell::Exit{*status};
      }
      const std::optional<std::string> entry = read_entry();
      if (entry) {
        run_entry(*entry);
      } else if (jobs_.ending_signal() == 0 && may_leave()) {
        return shell::Exit{settings_.last_status};
      }
    }
    return shell::Interrupted{.signal = jobs_.ending_signal()};
  }

private:
  /// Nothing at the end of input. A cancelled entry is empty.
  std::optional<std::string> read_entry() {
    Picture prompt = make_prompt();
    LanguageAdvisor advisor(surroundings_of(shell_));
    Editor editor{.advisor = advisor, .history = history_, .kill_ring = kill_ring_};
    LineReader reader(terminal_, jobs_.news_descriptor(), terminal_abilities(shell_.context()),
                      editor, typed_ahead_);
    reader.show(prompt);
    const auto is_bound = [&](std::string_view key) { return !binding_of(key).is_unit(); };
    while (editor.is_editing() && jobs_.ending_signal() == 0 && !runner_.has_exit()) {
      if (const std::optional<std::string> key = reader.edit(is_bound)) {
        reader.hide();
        run_binding(*key, editor);
        prompt = make_prompt();
        advisor.move_to(surroundings_of(shell_));
        reader.show(prompt);
      } else if (const auto news = editor.is_editing() ? jobs_.take_news() : News();
                 !news.empty()) {
        reader.step_aside();
        runner_.tell(news);
        advisor.move_to(surroundings_of(shell_));
        reader.show(prompt);
      }
    }
    reader.finish();
    if (editor.verdict == Verdict::end_of_input) {
      return std::nullopt;
    }
    return editor.verdict == Verdict::accept ? editor.buffer.text() : "";
  }

  void run_entry(const std::string& text) {
    if (text.find_first_not_of(" \t\n") == std::string::npos) {
      return;
    }
    // It is saved first, so that it survives whatever it does to the shell.
    if (const auto saved = history_.add(text); !saved && !std::exchange(history_failed_, true)) {
      runner_.warn(saved.error());
    }
    const auto start = std::chrono::steady_clock::now();
    const int status = shell::exit_status(runner_.run_entry(text));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    was_warned_ = was_warned_ && runner_.has_exit();
    const std::scoped_lock lock(settings_.mutex);
    settings_.last_status = status;
    settings_.last_seconds = taken.count();
  }

  /// Jobs end with the shell, so leaving them takes two tries in a row.
  bool may_leave() {
    const News left = jobs_.list();
    if (left.empty() || std::exchange(was_warned_, true)) {
      return true;
    }
    for (const shell::JobReport& job : left) {
      terminal_.write(job.notice());
    }
    runner_.warn("these jobs end with the shell; exit again to end them");
    return false;
  }

  Picture make_prompt() {
    std::unique_lock lock(settings_.mutex);
    const Value block = settings_.prompt;
    lock.unlock();
    if (const auto text =
            block.is_unit() ? std::nullopt : runner_.run_block(block, "the prompt", false)) {
      Picture prompt(terminal_abilities(shell_.context()).colour);
      prompt.add_styled(scalar_text(*text));
      return prompt;
    }
    return default_prompt(shell_.context(), settings_.last_status, window_size(terminal_));
  }

  Value binding_of(std::string_view key) {
    const std::scoped_lock lock(settings_.mutex);
    const auto found = settings_.key_bindings.find(key);
    return found == settings_.key_bindings.end() ? Value() : found->second;
  }

  /// A block that does not finish changes nothing.
  void run_binding(const std::string& key, Editor& editor) {
    std::unique_lock lock(settings_.mutex);
    settings_.line = {.text = editor.buffer.text(), .cursor = editor.buffer.cursor()};
    lock.unlock();
    const bool finished = runner_.run_block(binding_of(key), "the key " + key, true).has_value();
    runner_.reset_display();
    lock.lock();
    const std::optional<shell::EditedLine> line = std::exchange(settings_.line, std::nullopt);
    lock.unlock();
    if (!finished || !line) {
      return;
    }
    if (line->text != editor.buffer.text() || line->cursor != editor.buffer.cursor()) {
      editor.begin_action(Streak::none);
      editor.buffer.assign(line->text);
      editor.buffer.move_to(line->cursor);
    }
    editor.menu.reset();
    for (const std::string& name : line->actions) {
      editor.search.reset();
      editor.menu.reset();
      perform(editor, *std::ranges::find(all_actions(), name, &Action::name));
    }
  }

  shell::Shell& shell_;
  shell::Terminal& terminal_;
  shell::JobTable& jobs_;
  Runner runner_;
  shell::Interactive& settings_;
  History history_{""};
  std::deque<std::string> kill_ring_;
  std::string typed_ahead_;
  bool history_failed_ = false;
  bool was_warned_ = false;
};

} // namespace

shell::Outcome run_prompt(shell::Shell& shell, Options options) {
  try {
    shell::Terminal terminal;
    shell::JobTable jobs(shell.session(), terminal);
    const shell::SignalWatcher watcher(jobs);
    shell::Outcome last = Prompt(shell, terminal, jobs).run(options);
    jobs.hang_up();
    return shell.session().end(shell, std::move(last));
  } catch (const Failure& cannot_start) {
    return cannot_start;
  }
}

} // namespace leat::repl
