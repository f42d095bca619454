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

namespace leat::cli {

namespace {

constexpr std::string_view check_usage = R"(Usage: leat check [--types] [--format text|json] FILE...

Reports every independent error in the scripts, and runs nothing. `-` is standard input.
A program that is not on PATH gets a warning. The status is 2 if there is an error.

  --types        print the type of each top-level name
  --format json  write one JSON object, with `diagnostics` and `types`, to standard output
)";

struct CheckOptions {
  bool help = false;
  bool types = false;
  std::string_view format = "text";
  std::vector<std::string_view> files;
};

std::expected<CheckOptions, std::string> read_check_options(Arguments arguments) {
  constexpr std::string_view joined_format = "--format=";
  CheckOptions options;
  bool flags_ended = false;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    if (flags_ended || !word.starts_with('-') || word == "-") {
      options.files.push_back(word);
    } else if (word == "--") {
      flags_ended = true;
    } else if (word == "--help" || word == "-h") {
      options.help = true;
    } else if (word == "--types") {
      options.types = true;
    } else if (word == "--format") {
      options.format = ++at < arguments.size() ? arguments[at] : "";
    } else if (word.starts_with(joined_format)) {
      options.format = word.substr(joined_format.size());
    } else {
      return std::unexpected(fmt::format("`leat check` has no flag `{}`", excerpt(word)));
    }
  }
  if (options.format != "text" && options.format != "json") {
    return std::unexpected("`--format` takes `text` or `json`");
  }
  if (options.files.empty() && !options.help) {
    return std::unexpected("`leat check` needs a file to check");
  }
  return options;
}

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

} // namespace

int run_check(shell::Shell& shell, Arguments arguments) {
  const auto options = read_check_options(arguments);
  if (!options) {
    return refuse_usage(options.error());
  }
  if (options->help) {
    return print(check_usage);
  }
  bool has_error = false;
  Value diagnostics = Value::empty_list();
  Value types = Value::empty_list();
  for (const std::string_view path : options->files) {
    const check::Result result = check_file(shell, path, options->types);
    has_error |= std::ranges::count(result.diagnostics, Severity::error, &Diagnostic::severity) > 0;
    if (options->format == "text") {
      print_result(shell, options->files.size() > 1 ? escape_controls(path) + ": " : "", result);
      continue;
    }
    for (const Diagnostic& diagnostic : result.diagnostics) {
      push_back(diagnostics, diagnostic_record(path, diagnostic));
    }
    for (const check::TopName& name : result.names) {
      push_back(types, type_record(path, name));
    }
  }
  if (options->format == "json") {
    const Value report = make_record({{"diagnostics", diagnostics}, {"types", types}});
    shell.output().write(codec::json_text(report, {.shown = true}) + '\n');
  }
  return has_error ? 2 : 0;
}

} // namespace leat::cli
