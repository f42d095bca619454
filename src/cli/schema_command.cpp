#include "cli/schema_command.hpp"

#include "cli/invocation.hpp"
#include "cli/site_schema.hpp"
#include "codec/json_writer.hpp"
#include "shell/modules.hpp"
#include "shell/outcome.hpp"
#include "shell/output.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>

#include <map>
#include <string>
#include <utility>

namespace leat::cli {
namespace {

constexpr std::string_view schema_usage = R"(Usage: leat schema FILE

Checks the script, and prints what each of its doors admits as a JSON Schema, one after another
in source order. Nothing is run.
)";

/// Gives the number of doors.
std::size_t write_schemas(shell::Shell& shell, const program::CheckedUnit& unit) {
  std::map<std::pair<program::FileId, std::uint32_t>, program::NodeId> doors;
  for (std::size_t index = 0; index < unit.program.nodes.size(); ++index) {
    const program::NodeId id(index);
    if (unit.program.nodes[id].op == program::Op::builtin && unit.program.nodes[id].site) {
      doors.emplace(std::pair(unit.index.nodes[id].file, unit.index.nodes[id].span.begin), id);
    }
  }
  for (const auto& [order, id] : doors) {
    const program::Node& node = unit.program.nodes[id];
    const Location place = unit.index.locate(unit.index.nodes[id]);
    const auto [line, column] = place.file->position(place.span.begin);
    const std::string title = fmt::format(
        "{} at {}:{}:{}", shell.session().builtins().signature(program::BuiltinId(node.datum)).name,
        place.file->name(), line, column);
    const Value schema = site_schema(unit.program.sites[node.site], title);
    shell.output().write(codec::json_text(schema, {.pretty = true, .shown = true}) + '\n');
  }
  return doors.size();
}

} // namespace

int run_schema(shell::Shell& shell, Arguments arguments) {
  const auto paths = read_operands(arguments);
  if (paths && paths->wants_help) {
    return print(schema_usage);
  }
  if (!paths || paths->words.size() != 1) {
    return refuse_usage(paths ? "`leat schema` takes one file" : paths.error().problem,
                        "leat schema");
  }
  const std::string_view path = paths->words.front();
  program::IndexedFile file;
  try {
    file = shell::open_script(shell, path);
  } catch (const Failure& failure) {
    shell::report(shell, failure.diagnostic);
    return 2;
  }
  check::Request request = shell.session().request(shell, std::move(file), check::UnitKind::script);
  request.optimise = false;
  check::Result result = shell.session().check(std::move(request));
  if (!result.unit) {
    shell::report(shell, shell::Refused{std::move(result.diagnostics)});
    return 2;
  }
  if (write_schemas(shell, *result.unit) == 0) {
    shell::report(
        shell, Diagnostic{.message = fmt::format("{} has no door, so it implies no schema", path),
                          .hint = "a door is a call such as `from-json`, `from-yaml` or `admit`",
                          .severity = Severity::warning});
  }
  return 0;
}

} // namespace leat::cli
