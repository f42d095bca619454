// How one test ended.
#pragma once

#include "base/diagnostic.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace leat::cli {

enum class Verdict : std::uint8_t {
  passed,
  failed,
  /// The checker refused the file, so none of its tests ran.
  refused,
};

struct TestResult {
  std::string file;
  /// Empty where the result is the file's own: it was refused, or its top level failed.
  std::string name;
  Verdict verdict = Verdict::passed;
  /// At least one, unless it passed.
  std::vector<Diagnostic> problems;
  /// Standard output and standard error together, less the start if it is very long.
  std::string output;
  double seconds = 0;
};

} // namespace leat::cli
