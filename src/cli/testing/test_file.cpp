#include "cli/testing/test_file.hpp"

#include "base/text.hpp"
#include "os/folder.hpp"
#include "shell/files.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <utility>

namespace leat::cli {
namespace {

constexpr std::size_t most_output_kept = std::size_t{1} << 20U;
constexpr int status_timed_out = 124;

/// Keeps the end of what a test writes, since that is nearest to its failure.
class TestOutput final : public shell::Sink {
public:
  void append(std::string_view bytes, shell::Shell* /*shell*/) override {
    const std::scoped_lock lock(mutex_);
    kept_ += bytes;
    if (kept_.size() > 2 * most_output_kept) {
      dropped_ += kept_.size() - most_output_kept;
      kept_.erase(0, kept_.size() - most_output_kept);
    }
  }

  std::string text() {
    const std::scoped_lock lock(mutex_);
    return dropped_ == 0 ? kept_ : fmt::format("[{} bytes left out]\n{}", dropped_, kept_);
  }

private:
  std::mutex mutex_;
  std::string kept_;
  std::size_t dropped_ = 0;
};

/// A session and a shell with empty input and held output. It takes the signals while it lasts.
class Enclosure {
public:
  Enclosure(shell::Shell& outer, const shell::Context& context)
      : outer_(outer), session_(outer.session().builtins(), options_within(outer)),
        shell_(std::in_place, session_,
               shell::Scope{.context = context,
                            .streams = {std::make_shared<shell::Source>(), output_, output_}}) {
    shell_->stopping().take_signals();
  }

  Enclosure(const Enclosure&) = delete;
  Enclosure& operator=(const Enclosure&) = delete;

  ~Enclosure() {
    shell_.reset();
    outer_.stopping().take_signals();
  }

  shell::Shell& shell() { return *shell_; }

  shell::Session& session() { return session_; }

  /// Ends the session, and fills in the result from how that went.
  TestResult conclude(TestResult result, shell::Outcome last, const Location& place) {
    shell::Outcome outcome = session_.end(*shell_, std::move(last));
    shell_->flush();
    result.output = output_->text();
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (const auto* interrupt = std::get_if<shell::Interrupted>(&outcome)) {
      throw shell::Interrupted(*interrupt);
    }
    if (auto* refused = std::get_if<shell::Refused>(&outcome)) {
      result.verdict = Verdict::refused;
      result.problems = std::move(refused->diagnostics);
    } else if (!std::holds_alternative<shell::Finished>(outcome)) {
      result.verdict = Verdict::failed;
      result.problems = {problem_in(outcome, place)};
    }
    return result;
  }

private:
  static shell::Options options_within(const shell::Shell& outer) {
    shell::Options options = outer.session().options();
    options.owns_process = false;
    return options;
  }

  static Diagnostic problem_in(const shell::Outcome& outcome, const Location& place) {
    const auto* failure = std::get_if<Failure>(&outcome);
    Diagnostic problem =
        failure != nullptr
            ? failure->diagnostic
            : Failure(
                  failures::assertion,
                  fmt::format("the test exited early, with status {}", shell::exit_status(outcome)),
                  "`exit` would end the whole script; run such code as a program to test it")
                  .diagnostic;
    if (problem.labels.empty() && place.file) {
      problem.labels.push_back({place, ""});
    }
    return problem;
  }

  shell::Shell& outer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::shared_ptr<TestOutput> output_ = std::make_shared<TestOutput>();
  shell::Session session_;
  std::optional<shell::Shell> shell_;
};

bool is_selected_test(const check::TopName& name, const TestSelection& selection) {
  const types::Form form = name.type.nodes[name.type.past_zeros()].form;
  const auto is_in_name = [&](const std::string& filter) { return name.name.contains(filter); };
  return name.name.starts_with("test-") &&
         (form == types::Form::thunk || form == types::Form::function) &&
         (selection.filters.empty() || std::ranges::any_of(selection.filters, is_in_name));
}

/// A test that could not run must not go unnoticed.
void require_runnable(const check::TopName& test, std::span<const check::TopName> later_names) {
  if (test.type.nodes[test.type.past_zeros()].form == types::Form::function) {
    throw Failure(failures::assertion, fmt::format("`{}` takes a parameter", test.name),
                  "a test takes none; give a helper a name that does not start with `test-`");
  }
  const auto later = std::ranges::find(later_names, test.name, &check::TopName::name);
  if (later != later_names.end()) {
    throw Failure(
        failures::assertion,
        fmt::format("`{}` is hidden by the one on line {}", test.name, later->location.line()),
        "give each test a name of its own");
  }
}

/// A test that gives a sum of any number type takes that type's zero first.
Value test_block(Enclosure& file, const check::TopName& test) {
  Value block = *file.session().value_of(test.name);
  for (std::uint32_t node = 0; node != test.type.past_zeros();
       node = test.type.nodes[node].parts.back()) {
    block = file.shell().machine().apply(block, Value::integer(0));
  }
  return block;
}

void run_test_block(shell::Shell& shell, const Value& block, std::optional<double> timeout) {
  const auto body = [&] { return shell.machine().apply(block); };
  const std::optional<Value> value = timeout ? shell.run_until(*timeout, body) : body();
  if (!value) {
    Failure failure(failures::deadline,
                    fmt::format("the test ran for more than {} seconds", *timeout),
                    "`--timeout` sets that limit");
    failure.status = status_timed_out;
    throw Failure(std::move(failure));
  }
  if (value->is(ValueKind::boolean) && !value->as_bool()) {
    throw Failure(failures::assertion, "the test gave `false`",
                  "`assert` and `assert-equal` say which condition did not hold");
  }
}

/// A folder that goes, with all that it holds, however the test ends.
class TestFolder {
public:
  explicit TestFolder(shell::Shell& shell) : path_(shell::make_temporary_folder(shell)) {}

  TestFolder(const TestFolder&) = delete;
  TestFolder& operator=(const TestFolder&) = delete;

  ~TestFolder() { static_cast<void>(os::remove_tree(path_)); }

  const std::string& path() const { return path_; }

private:
  std::string path_;
};

TestResult run_test(Enclosure& file, TestResult result, std::span<const check::TopName> names,
                    const TestSelection& selection) {
  const check::TopName& test = names.front();
  const TestFolder folder(file.shell());
  Enclosure own(file.shell(), file.shell().context());
  shell::Outcome outcome = shell::outcome_of(own.shell(), [&] {
    require_runnable(test, names.subspan(1));
    own.shell().change_context().folder = shell::open_folder(own.shell(), folder.path());
    run_test_block(own.shell(), test_block(file, test), selection.timeout);
    return Value();
  });
  return own.conclude(std::move(result), std::move(outcome), test.location);
}

} // namespace

void run_test_file(shell::Shell& runner, const std::string& path, const TestSelection& selection,
                   const std::function<void(TestResult)>& report) {
  const program::IndexedFile source = shell::open_script(runner, path);
  Enclosure file(runner, runner.context());
  // As a script, since a unit of a session would let its last statement drop a value.
  check::Request request = file.session().request(file.shell(), source, check::UnitKind::script);
  request.describe_names = true;
  request.finalize = false;
  check::Result checked = file.session().check(std::move(request));
  const std::span<const check::TopName> names = checked.names;
  const auto is_selected = [&](const auto& name) { return is_selected_test(name, selection); };

  shell::Outcome top_level = shell::Finished{};
  if (std::ranges::count(checked.diagnostics, Severity::error, &Diagnostic::severity) > 0) {
    top_level = shell::Refused{std::move(checked.diagnostics)};
  } else if (!selection.lists_only && std::ranges::any_of(names, is_selected)) {
    top_level = file.session().run(file.shell(), source, check::UnitKind::session);
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (std::holds_alternative<shell::Finished>(top_level) && is_selected(names[at])) {
      TestResult result{.file = path, .name = names[at].name};
      report(selection.lists_only
                 ? std::move(result)
                 : run_test(file, std::move(result), names.subspan(at), selection));
      file.shell().attend();
    }
  }
  if (TestResult own = file.conclude({.file = path}, std::move(top_level), {});
      own.verdict != Verdict::passed) {
    report(std::move(own));
  }
}

} // namespace leat::cli
