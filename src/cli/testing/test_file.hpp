// Finds and runs the tests of one file.
#pragma once

#include "cli/testing/result.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::cli {

struct TestSelection {
  /// A test runs if its name holds one of these, or if there are none.
  std::vector<std::string> filters;
  /// The seconds that each test may take.
  std::optional<double> timeout;
  /// Report each test as passed, and run nothing.
  bool lists_only = false;
};

/// Checks the file, runs its top level once, and then each test in a session and a temporary folder
/// of its own. Each result is reported as it comes. An interrupt is thrown, after cleaning up.
void run_test_file(shell::Shell& runner, const std::string& path, const TestSelection& selection,
                   const std::function<void(TestResult)>& report);

} // namespace leat::cli
