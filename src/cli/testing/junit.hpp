// Test results as the JUnit XML that CI systems read.
#pragma once

#include "cli/testing/result.hpp"

#include <span>
#include <string>

namespace leat::cli {

/// A suite for each file, whose results must stand together.
std::string junit_xml(std::span<const TestResult> results);

} // namespace leat::cli
