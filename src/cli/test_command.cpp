#include "cli/test_command.hpp"

#include "base/text.hpp"
#include "cli/testing/junit.hpp"
#include "cli/testing/test_file.hpp"
#include "library/characters.hpp"
#include "library/colour.hpp"
#include "library/numerals.hpp"
#include "os/glob.hpp"
#include "shell/files.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace leat::cli {
namespace {

constexpr std::string_view test_usage = R"(Usage: leat test [FLAG...] [PATH...]

Runs each top-level block named `test-...` in the given files, and in every `*_test.leat` under
the given folders (by default, this one). Each runs on its own, in a fresh temporary folder.
The status is 0 if all pass, 1 if one fails or none is found, and 2 if a file has an error.

  -k, --filter TEXT  run only the tests whose names hold TEXT; may be repeated
  --junit FILE       also write the results as JUnit XML
  --timeout SECONDS  fail a test that takes longer
  --list             name the tests, and run nothing
  -v, --verbose      show the output of passing tests too
)";

struct TestOptions {
  TestSelection selection;
  std::string_view junit_path;
  bool has_bad_timeout = false;
  bool verbose = false;
};

void add_test_filter(TestOptions& options, std::string_view text) {
  options.selection.filters.emplace_back(text);
}

void set_test_timeout(TestOptions& options, std::string_view text) {
  options.selection.timeout = library::read_float(text).value_or(0);
  options.has_bad_timeout = options.selection.timeout <= 0;
}

constexpr auto test_flags = std::to_array<Flag<TestOptions>>({
    {"-k", true, add_test_filter},
    {"--filter", true, add_test_filter},
    {"--timeout", true, set_test_timeout},
    {"--junit", true, [](TestOptions& to, std::string_view path) { to.junit_path = path; }},
    {"--list", false, [](TestOptions& to, std::string_view) { to.selection.lists_only = true; }},
    {"-v", false, [](TestOptions& to, std::string_view) { to.verbose = true; }},
    {"--verbose", false, [](TestOptions& to, std::string_view) { to.verbose = true; }},
});

std::vector<std::string> test_files_at(shell::Shell& shell, std::string_view path) {
  const auto status = shell::file_status(shell, path, shell::Links::follow);
  if (!status) {
    throw shell::file_failure(shell, "find tests in", path, status.error());
  }
  if (!S_ISDIR(status->st_mode)) {
    return {std::string(path)};
  }
  const std::string folder =
      path == "." ? "" : os::quote_glob(path) + (path.ends_with('/') ? "" : "/");
  return shell::glob(shell, folder + "**/*_test.leat");
}

/// Each file once, however many of the paths lead to it.
std::vector<std::string> find_test_files(shell::Shell& shell, std::vector<std::string_view> paths) {
  if (paths.empty()) {
    paths.emplace_back(".");
  }
  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const std::string_view path : paths) {
    for (std::string& file : test_files_at(shell, path)) {
      if (seen.insert(shell::absolute_path(shell, file)).second) {
        files.push_back(std::move(file));
      }
    }
  }
  return files;
}

void write_indented(shell::Output& output, std::string_view margin, std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = library::take_line(text);
    output.write(fmt::format("{}{}{}", margin, line, line.ends_with('\n') ? "" : "\n"));
  }
}

void show_test_result(shell::Shell& shell, const TestResult& result, const TestOptions& options) {
  shell::Output& output = shell.output();
  const bool passed = result.verdict == Verdict::passed;
  if (!passed || !options.selection.lists_only) {
    output.write(passed ? library::in_style(shell, "green", "ok") + "   "
                        : library::in_style(shell, "bold red", "FAIL") + " ");
  }
  output.write(escape_controls(result.file) + (result.name.empty() ? "" : " ") + result.name +
               "\n");
  if (!passed || options.verbose) {
    write_indented(output, "     > ", result.output);
  }
  for (const Diagnostic& problem : result.problems) {
    write_indented(output, "     ", render(problem, library::wants_colour(shell)));
  }
  output.flush();
}

std::string test_summary(std::span<const TestResult> results) {
  const auto passed = std::ranges::count(results, Verdict::passed, &TestResult::verdict);
  return fmt::format("\n{} passed, {} failed\n", passed, std::ssize(results) - passed);
}

Failure no_tests_found(const TestOptions& options, bool has_files) {
  if (!has_files) {
    return {failures::no_match, "there is no test file here",
            "a test file's name ends in `_test.leat`"};
  }
  if (options.selection.filters.empty()) {
    return {failures::no_match, "the test files hold no test",
            "a test is a top-level block: let test-adds = { assert-equal 2 $[1 + 1] }"};
  }
  return {failures::no_match, "no test's name fits the filter",
          "`leat test --list` names them all"};
}

void write_junit(shell::Shell& shell, std::string_view path, std::span<const TestResult> results) {
  const os::Descriptor file = shell::open_file(shell, path, O_WRONLY | O_CREAT | O_TRUNC);
  if (const auto written = os::write_all(file.get(), junit_xml(results)); !written) {
    throw shell::file_failure(shell, "write", path, written.error());
  }
}

} // namespace

int run_tests(shell::Shell& shell, Arguments arguments) {
  TestOptions options;
  const auto paths = read_flags(test_flags, arguments, options);
  if (!paths) {
    return refuse_usage(paths.error().problem, "leat test");
  }
  if (paths->wants_help) {
    return print(test_usage);
  }
  if (options.has_bad_timeout) {
    return refuse_usage("`--timeout` takes a number of seconds above 0", "leat test");
  }
  shell.stopping().take_signals();
  const std::vector<std::string> files = find_test_files(shell, paths->words);
  std::vector<TestResult> results;
  for (const std::string& file : files) {
    run_test_file(shell, file, options.selection, [&](TestResult result) {
      show_test_result(shell, result, options);
      results.push_back(std::move(result));
    });
  }
  if (!results.empty() && !options.selection.lists_only) {
    shell.output().write(test_summary(results));
  }
  if (!options.junit_path.empty()) {
    write_junit(shell, options.junit_path, results);
  }
  if (results.empty()) {
    throw no_tests_found(options, !files.empty());
  }
  // A verdict's number is its exit status.
  return static_cast<int>(std::ranges::max(results, {}, &TestResult::verdict).verdict);
}

} // namespace leat::cli
