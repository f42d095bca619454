// Checks texts against the real library, with modules held in memory.
#pragma once

#include "check/checker.hpp"
#include "library/library.hpp"

#include <map>
#include <string>
#include <vector>

namespace leat::check::testing {

using Modules = std::map<std::string, std::string, std::less<>>;

inline Request request_for(const std::string& text, const Modules& modules = {}) {
  return {.file = {std::make_shared<SourceFile>("main.leat", text), "main.leat"},
          .load_module = [modules](std::string_view, std::string_view name)
              -> std::expected<program::IndexedFile, std::string> {
            const auto found = modules.find(name);
            if (found == modules.end()) {
              return std::unexpected("no such module");
            }
            return program::IndexedFile{std::make_shared<SourceFile>(found->first, found->second),
                                        found->first};
          },
          .describe_names = true};
}

inline Result check_afresh(const Request& request) {
  return Checker(library::builtins()).check(request);
}

inline std::string rendered(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    text += render(diagnostic, false);
  }
  return text;
}

} // namespace leat::check::testing
