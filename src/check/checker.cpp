#include "check/checker.hpp"

#include "check/analysis.hpp"
#include "check/error_codes.hpp"
#include "check/files.hpp"
#include "check/finalize.hpp"
#include "check/module_door.hpp"
#include "check/queries.hpp"
#include "syntax/parser.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace leat::check {
namespace {

void sort_diagnostics(const Generation& generation, std::vector<Diagnostic>& diagnostics) {
  std::vector<std::tuple<std::ptrdiff_t, std::uint32_t, std::size_t>> order;
  for (const Diagnostic& diagnostic : diagnostics) {
    const Location first =
        diagnostic.labels.empty() ? Location{} : diagnostic.labels.front().location;
    const auto file = std::ranges::find_if(generation.file_order, [&](FileId id) {
      return generation.file(id).file.source == first.file;
    });
    order.emplace_back(file - generation.file_order.begin(), first.span.begin, order.size());
  }
  std::ranges::sort(order);
  std::vector<Diagnostic> sorted;
  sorted.reserve(order.size());
  for (const auto& [file, offset, position] : order) {
    sorted.push_back(std::move(diagnostics[position]));
  }
  diagnostics = std::move(sorted);
}

void describe_names(Analysis& analysis, Result& result) {
  const Generation& generation = analysis.generation();
  const syntax::Tree& tree = generation.files.front().tree;
  for (const TopBinding& binding : generation.top_bindings(FileId(0))) {
    if (const Export* exported = generation.export_of(binding.body, binding.name)) {
      result.names.push_back({.name = std::string(tree[binding.name].text),
                              .type = analysis.solver().solved(binding.body, exported->signature),
                              .location = {tree.file, tree[binding.name].span},
                              .documentation = syntax::documentation(tree, binding.let)});
    }
  }
}

types::Scheme shown_type(Analysis& analysis) {
  const Generation& generation = analysis.generation();
  const CheckedFile& file = generation.files.front();
  const Recipe* last =
      file.body_of.empty() ? nullptr : generation.bodies[file.body_of.back()].recipe();
  if (last == nullptr || !last->value) {
    return {.nodes = {{.form = types::Form::unit}}};
  }
  return analysis.solver().solved(file.body_of.back(), *last->value);
}

void list_uses(const Generation& generation, Result& result) {
  for (const SessionInput& input : generation.inputs) {
    result.inputs.push_back(input.name);
  }
  for (const CheckedFile& file : generation.files) {
    for (const syntax::NodeId name : file.names.programs) {
      result.programs.push_back(
          {std::string(file.tree[name].text), {file.tree.file, file.tree[name].span}});
    }
  }
}

void conclude(const Request& request, Analysis& analysis, Result& result) {
  analysis.solver().solve(result.diagnostics);
  const auto is_error = [](const Diagnostic& one) { return one.severity == Severity::error; };
  const bool accepted = std::ranges::none_of(result.diagnostics, is_error);
  if (request.describe_names || request.kind == UnitKind::session) {
    describe_names(analysis, result);
  }
  result.value_type = shown_type(analysis);
  if (!accepted || !request.finalize) {
    return;
  }
  std::expected<FittedExports, ExportMismatch> exports;
  if (request.expected_exports != nullptr) {
    exports = fit_exports(analysis.solver(), *request.expected_exports);
  }
  if (exports) {
    result.unit = finalize(request, analysis.generation(), analysis.solver(), *exports);
  } else {
    result.export_mismatch = std::move(exports.error());
  }
}

} // namespace

Checker::Checker(const program::BuiltinCatalog& builtins)
    : builtins_(builtins), cache_(std::make_unique<RecipeCache>()) {}

Checker::~Checker() = default;

Result Checker::check(const Request& request) {
  Result result;
  Generation generation;
  load_files(request, builtins_, generation, result.diagnostics);
  result.bodies_checked = run_queries(request, builtins_, *cache_, generation, result.diagnostics);
  list_uses(generation, result);
  result.declarations = generation.files.front().declarations;

  const auto analysis = std::make_shared<Analysis>(builtins_, std::move(generation));
  try {
    conclude(request, *analysis, result);
  } catch (const types::TooLarge&) {
    result.diagnostics.push_back(
        {.code = std::string(errors::type_too_large.id),
         .message = "the type of a decoded value in this script is too large",
         .labels = {{{request.file.source, {}}, ""}},
         .hint = "decode its parts separately, with `from-json-at` or `admit`"});
  }
  sort_diagnostics(analysis->generation(), result.diagnostics);
  if (request.index_for_editor) {
    result.editor = analysis;
  }
  return result;
}

} // namespace leat::check
