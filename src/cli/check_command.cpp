#include "cli/check_command.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "shell/program_failures.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "value/list.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace leat::cli {

namespace {

constexpr std::string_view check_usage = R"(Usage: leat check [--types] [--format text|json] FILE...

Reports every independent error in the scripts, and runs nothing. `-` is standard input.
A program that is not on PATH gets a warning. The status is 2 if there is an error.

  --types        print the type of each top-level name
  --format json  write one JSON object, with `diagnostics` and `types`, to standard output
)";

struct CheckOptions {
  bool types = false;
  std::string_view format = "text";
};

constexpr auto check_flags = std::to_array<Flag<CheckOptions>>({
    {"--types", false, [](CheckOptions& to, std::string_view) { to.types = true; }},
    {"--format", true, [](CheckOptions& to, std::string_view format) { to.format = format; }},
});

check::Result check_file(shell::Shell& shell, std::string_view path, bool describe_names) {
  program::IndexedFile file;
  try {
    file = shell::open_script(shell, path);
  } catch (const Failure& failure) {
    return {.diagnostics = {failure.diagnostic}};
  }
  shell::Session& session = shell.session();
  check::Request request = session.request(shell, std::move(file), check::UnitKind::script);
  request.describe_names = describe_names;
  request.finalize = false;
  request.caches = false;
  check::Result result = session.check(std::move(request));
  std::ranges::move(shell::missing_programs(shell.context(), session.builtins(), result),
                    std::back_inserter(result.diagnostics));
  return result;
}

Value place_record(const Location& location) {
  const LineColumn start = location.file->position(location.span.begin);
  const LineColumn end = location.file->position(location.span.end);
  return make_record({{"file", Value::string(location.file->name())},
                      {"line", Value::integer(start.line)},
                      {"column", Value::integer(start.column)},
                      {"end_line", Value::integer(end.line)},
                      {"end_column", Value::integer(end.column)}});
}

Value diagnostic_record(std::string_view path, const Diagnostic& diagnostic) {
  Value record = make_record({{"file", Value::string(path)}});
  Value labels = Value::empty_list();
  for (const Label& label : diagnostic.labels) {
    if (label.location.file) {
      Value place = place_record(label.location);
      record = labels.items().empty() ? place : record;
      set_field(place, "message", Value::string(label.text));
      push_back(labels, std::move(place));
    }
  }
  const bool is_error = diagnostic.severity == Severity::error;
  set_field(record, "severity", Value::string(is_error ? "error" : "warning"));
  set_field(record, "code", Value::string(diagnostic.code));
  set_field(record, "message", Value::string(diagnostic.message));
  set_field(record, "hint", Value::string(diagnostic.hint));
  set_field(record, "labels", std::move(labels));
  return record;
}

Value type_record(std::string_view path, const check::TopName& name) {
  return make_record({{"file", Value::string(path)},
                      {"line", Value::integer(name.location.line())},
                      {"name", Value::string(name.name)},
                      {"type", Value::string(types::print(name.type))}});
}

void print_result(shell::Shell& shell, std::string_view prefix, const check::Result& result) {
  for (const Diagnostic& diagnostic : result.diagnostics) {
    shell::report(shell, diagnostic);
  }
  for (const check::TopName& name : result.names) {
    shell.output().write(fmt::format("{}{} : {}\n", prefix, name.name, types::print(name.type)));
  }
}

int check_files(shell::Shell& shell, Arguments paths, const CheckOptions& options) {
  bool has_error = false;
  Value diagnostics = Value::empty_list();
  Value types = Value::empty_list();
  for (const std::string_view path : paths) {
    const check::Result result = check_file(shell, path, options.types);
    has_error |= std::ranges::count(result.diagnostics, Severity::error, &Diagnostic::severity) > 0;
    if (options.format == "text") {
      print_result(shell, paths.size() > 1 ? escape_controls(path) + ": " : "", result);
      continue;
    }
    for (const Diagnostic& diagnostic : result.diagnostics) {
      push_back(diagnostics, diagnostic_record(path, diagnostic));
    }
    for (const check::TopName& name : result.names) {
      push_back(types, type_record(path, name));
    }
  }
  if (options.format == "json") {
    const Value report = make_record({{"diagnostics", diagnostics}, {"types", types}});
    shell.output().write(codec::json_text(report, {.shown = true}) + '\n');
  }
  return has_error ? 2 : 0;
}

} // namespace

int run_check(shell::Shell& shell, Arguments arguments) {
  CheckOptions options;
  const auto files = read_flags(check_flags, arguments, options);
  if (!files) {
    return refuse_usage(files.error().problem, "leat check");
  }
  if (files->wants_help) {
    return print(check_usage);
  }
  if (options.format != "text" && options.format != "json") {
    return refuse_usage("`--format` takes `text` or `json`", "leat check");
  }
  if (files->words.empty()) {
    return refuse_usage("`leat check` needs a file to check", "leat check");
  }
  return check_files(shell, files->words, options);
}

} // namespace leat::cli
