#include "lsp/problems.hpp"

#include "shell/program_failures.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <utility>

namespace leat::lsp {
namespace {

/// For each module, the `use` in the main file through which it is reached.
std::map<SourcePtr, Location> find_entrances(const Analysis& analysis) {
  std::map<SourcePtr, Location> entrances;
  std::vector<FileId> waiting{main_file};
  while (!waiting.empty()) {
    const FileId file = waiting.back();
    waiting.pop_back();
    const syntax::Tree& tree = analysis.tree(file);
    for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
      const Cursor call{file, NodeId(index)};
      const FileId module = analysis[call].kind == Kind::call
                                ? analysis.index().module_of(file, call.node)
                                : FileId();
      if (!module || module == main_file) {
        continue;
      }
      const Location entrance = file == main_file ? analysis.locate(call) : entrances[tree.file];
      if (entrances.emplace(analysis.tree(module).file, entrance).second) {
        waiting.push_back(module);
      }
    }
  }
  return entrances;
}

/// The diagnostic as the main file shows it: at its own part in it, or else at the `use`.
Diagnostic echo(Diagnostic diagnostic, const SourcePtr& main, const Location& entrance) {
  const Location cause = diagnostic.labels.front().location;
  diagnostic.message =
      fmt::format("{}:{}: {}", std::filesystem::path(cause.file->name()).filename().string(),
                  cause.line(), diagnostic.message);
  diagnostic.fixes.clear();
  const auto own = std::ranges::find_if(
      diagnostic.labels, [&](const Label& label) { return label.location.file == main; });
  if (own != diagnostic.labels.end()) {
    std::rotate(diagnostic.labels.begin(), own, own + 1);
  } else {
    diagnostic.labels.insert(diagnostic.labels.begin(),
                             {entrance.file ? entrance : Location{main, {}}, ""});
  }
  return diagnostic;
}

} // namespace

std::vector<Diagnostic> find_problems(const shell::Shell& shell, const Analysis& analysis) {
  std::vector<Diagnostic> found = analysis.result().diagnostics;
  std::ranges::move(
      shell::missing_programs(shell.context(), shell.session().builtins(), analysis.result()),
      std::back_inserter(found));
  const SourcePtr& main = analysis.tree().file;
  std::map<SourcePtr, Location> entrances;
  std::vector<Diagnostic> placed;
  for (Diagnostic& diagnostic : found) {
    std::erase_if(diagnostic.labels, [](const Label& label) { return !label.location.file; });
    if (diagnostic.labels.empty()) {
      diagnostic.labels.push_back({{main, {}}, ""});
    }
    placed.push_back(diagnostic);
    const SourcePtr file = diagnostic.labels.front().location.file;
    if (file != main && diagnostic.severity == Severity::error) {
      if (entrances.empty()) {
        entrances = find_entrances(analysis);
      }
      placed.push_back(echo(std::move(diagnostic), main, entrances[file]));
    }
  }
  return placed;
}

} // namespace leat::lsp
