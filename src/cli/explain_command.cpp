#include "cli/explain_command.hpp"

#include "base/text.hpp"
#include "check/error_codes.hpp"
#include "syntax/errors.hpp"
#include "value/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

namespace leat::cli {

namespace {

struct CodeFamily {
  std::string_view title;
  std::string_view description;
  std::span<const ErrorCode> codes;
};

constexpr auto code_families = std::to_array<CodeFamily>({
    {"Syntax", "The script cannot be read. Nothing runs, and the status is 2.",
     syntax::errors::all},
    {"Checking", "The script is refused. Nothing runs, and the status is 2.", check::errors::all},
    {"Running", "A failure while the script runs, which `try` and `?` can catch.", failures::all},
});

std::string page_of_codes() {
  std::string page = "# Error codes\n\nEvery error carries one of these codes. `leat explain CODE` "
                     "prints its entry, and `leat explain` prints this page.\n";
  for (const CodeFamily& family : code_families) {
    page += fmt::format("\n## {}\n\n{}\n\n", family.title, family.description);
    for (const ErrorCode& code : family.codes) {
      page += fmt::format("- **{}**: {}\n", code.id, code.explanation);
    }
  }
  return page;
}

std::optional<std::string> explanation_of(std::string id) {
  for (char& character : id) {
    character = static_cast<char>(std::toupper(static_cast<unsigned char>(character)));
  }
  for (const CodeFamily& family : code_families) {
    if (const auto code = std::ranges::find(family.codes, id, &ErrorCode::id);
        code != family.codes.end()) {
      return fmt::format("{}: {}\n{}\n", code->id, code->explanation, family.description);
    }
  }
  return std::nullopt;
}

} // namespace

int run_explain(Arguments arguments) {
  std::string text = arguments.empty() ? page_of_codes() : "";
  for (const std::string_view id : arguments) {
    if (id == "--help" || id == "-h") {
      return print(
          "Usage: leat explain [CODE...]\n\nDescribes these error codes, or all of them.\n");
    }
    const auto explanation = explanation_of(std::string(id));
    if (!explanation) {
      return refuse_usage(
          fmt::format("there is no error code `{}`; `leat explain` lists them", excerpt(id)));
    }
    text += *explanation;
  }
  return print(text);
}

} // namespace leat::cli
