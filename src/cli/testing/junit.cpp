#include "cli/testing/junit.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace leat::cli {
namespace {

/// XML cannot hold control characters or stray bytes at all, so those are spelled out.
std::string xml_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_size(text));
    text.remove_prefix(character.size());
    if (character == "\uFFFE" || character == "\uFFFF") {
      escaped += "\uFFFD";
    } else if (std::string_view("<>&\"").contains(character)) {
      escaped += fmt::format("&#{};", static_cast<int>(character.front()));
    } else {
      escaped += character == "\n" || character == "\t" ? character : escape_controls(character);
    }
  }
  return escaped;
}

std::string junit_totals(std::span<const TestResult> results) {
  double seconds = 0;
  for (const TestResult& result : results) {
    seconds += result.seconds;
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.size(),
                     std::ranges::count(results, Verdict::failed, &TestResult::verdict),
                     std::ranges::count(results, Verdict::refused, &TestResult::verdict), seconds);
}

std::string junit_problem(const TestResult& result) {
  std::string details;
  for (const Diagnostic& problem : result.problems) {
    details += render(problem, false);
  }
  const Diagnostic& first = result.problems.front();
  return fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                     result.verdict == Verdict::refused ? "error" : "failure", first.code,
                     xml_text(first.message), xml_text(details));
}

std::string junit_case(const TestResult& result) {
  std::string inside = result.verdict == Verdict::passed ? "" : junit_problem(result);
  if (!result.output.empty()) {
    inside += fmt::format("      <system-out>{}</system-out>\n", xml_text(result.output));
  }
  return fmt::format(
      "    <testcase classname=\"{0}\" file=\"{0}\" name=\"{1}\" time=\"{2:.3f}\"{3}\n",
      xml_text(result.file), xml_text(result.name.empty() ? result.file : result.name),
      result.seconds, inside.empty() ? "/>" : ">\n" + inside + "    </testcase>");
}

} // namespace

std::string junit_xml(std::span<const TestResult> results) {
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n",
                                junit_totals(results));
  for (auto first = results.begin(); first != results.end();) {
    const auto end = std::find_if(
        first, results.end(), [&](const TestResult& other) { return other.file != first->file; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(first->file),
                       junit_totals({first, end}));
    for (; first != end; ++first) {
      xml += junit_case(*first);
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

} // namespace leat::cli
