#include "mcp/tools.hpp"

#include "codec/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace leat::mcp {
namespace {

constexpr std::size_t most_diagnostics = 20;

// The descriptions are all that a model knows of the language. Together they stay under 600 words,
// and a test checks every indented example.
constexpr std::string_view run_description =
    R"~(Runs leat, a typed shell, in a lasting session: bindings, `cd` and `export` persist. The whole source is type-checked before anything runs. Returns the last value, both outputs and diagnostics. Programs get empty input.

Commands, pipes, globs and redirects work as in sh, but any non-zero exit stops the run. Values are never word-split. There is no `$(cmd)`, `${x}`, `$?`, `x=1`, heredoc or `&`:
  let name = git branch --show-current
  echo "on $name, with !{ls | wc -l} files" > notes.txt
  to-string 'literal text' > a.txt
  let files = glob '**/*.c'; wc -l ...$files

Lists, records and maps; `$[…]` computes, `??` gives a default, `!{…}` gives a command's value:
  let host = [name: db, ports: [80, 443]]
  echo $host[ports][0] $[1 + 2 * 3] $ENV[EDITOR] ?? vi

Blocks are functions. Conditions are Bools, never statuses:
  let double = { |n| $[n * 2] }
  if $[double(2) > 3] { echo big } else { echo small }
  if is-file a.txt { cat a.txt }
  for [a, b] { |word| echo $word }
  case $ENV[USER] [root: { echo admin }, _: { echo other }]

Pipes carry bytes between programs, and values between functions. Decoders (`from-json`, `from-jsonl`, `from-lines`, `from-csv`, `from-yaml`, `from-toml`, `from-string`) and encoders (`to-json`, `to-lines`, `to-csv`, `to-yaml`, `to-table`) convert. Decoded data is checked against how you use it:
  let data = from-json < data.json
  $data[items] | filter { |item| $[$item[size] > 9] } | map { |item| $item[name] } | to-lines
  ls | from-lines | length

Failures:
  make ? echo failed
  try { make } { |error| echo $error[status] $error[message] }
  allow-status [1] { grep -rn TODO . }
  if succeeds { git diff --quiet } { echo clean }

Library, data last: length take sort-list sort-list-by group-by count-by sum fold keys values has trim lines split-on replace-all contains re-match re-captures int str exists par deadline. `help NAME` explains any.

Session doors:
  pins `set [key: port, value: 80]; echo !{pins `read port} !{pins `list}; pins `clear port
  transcript `last 3
  agents `start [name: kid, grant: [write: []]]
  agents `send [to: kid, source: 'agents `reply [ok: true]']
  echo !{agents `read kid}[reply][ok] !{agents `list}; agents `cancel kid)~";

constexpr std::string_view check_description =
    "Type-checks leat source against the main session's bindings, and runs nothing. Returns every "
    "error with its place and a hint, or the type of the last value.";

std::string describe_confinement(const Settings& settings) {
  const bool is_widened = !settings.oversight.read.empty() || !settings.oversight.write.empty();
  return fmt::format(
      "Files are confined to the working folder{} and $ENV[TMPDIR]. The network is {}.",
      is_widened ? ", the paths that the user allowed" : "",
      settings.oversight.no_net ? "off" : "on");
}

json::object property(std::string_view type, std::string_view description) {
  return {{"type", type}, {"description", description}};
}

json::object tool(std::string_view name, std::string_view description, json::object properties) {
  properties["source"] = property("string", "leat source");
  json::object schema{{"type", "object"}, {"properties", std::move(properties)}};
  schema["required"].emplace_array().emplace_back("source");
  return {{"name", name}, {"description", description}, {"inputSchema", std::move(schema)}};
}

json::object diagnostic_fields(const Diagnostic& diagnostic, std::size_t limit) {
  json::object fields{{"code", diagnostic.code},
                      {"message", bounded(diagnostic.message, limit)},
                      {"hint", bounded(diagnostic.hint, limit)}};
  if (!diagnostic.labels.empty() && diagnostic.labels.front().location.file) {
    const auto& [file, span] = diagnostic.labels.front().location;
    const auto [line, column] = file->position(span.begin);
    fields["file"] = file->name();
    fields["line"] = line;
    fields["column"] = column;
  }
  return fields;
}

/// Nothing for a value that JSON cannot hold, such as one nested too deeply.
std::optional<json::value> value_fields(const Value& value) {
  try {
    auto parsed = parse_json(codec::json_text(value));
    return parsed ? std::optional(std::move(*parsed)) : std::nullopt;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

json::object result_fields(const RunReport& report, std::size_t limit) {
  json::object fields{
      {"status", report.status}, {"stdout", report.output}, {"stderr", report.errors}};
  if (!report.type.empty()) {
    fields["type"] = bounded(report.type, limit);
  }
  if (report.value && !report.value->is_unit()) {
    fields["value"] = value_fields(*report.value).value_or(json::value(report.shown_value));
  } else if (!report.shown_value.empty()) {
    fields["value"] = report.shown_value;
  }
  if (!report.notice.empty()) {
    fields["notice"] = report.notice;
  }
  json::array& diagnostics = fields["diagnostics"].emplace_array();
  for (const Diagnostic& diagnostic :
       std::span(report.diagnostics).first(std::min(report.diagnostics.size(), most_diagnostics))) {
    diagnostics.push_back(diagnostic_fields(diagnostic, limit));
  }
  return fields;
}

std::string result_text(const RunReport& report, std::size_t limit) {
  std::string text;
  const auto add = [&](std::string_view heading, std::string_view body) {
    if (!body.empty()) {
      text += fmt::format("{}{}{}", heading, body, body.ends_with('\n') ? "" : "\n");
    }
  };
  add("stdout:\n", report.output);
  add("stderr:\n", report.errors);
  add("value:\n", report.shown_value);
  BoundedText diagnostics(limit);
  for (const Diagnostic& diagnostic : report.diagnostics) {
    diagnostics.append(render(diagnostic, false));
  }
  add("", diagnostics.text());
  add("", report.notice);
  if (report.only_checked && report.status == 0) {
    add("It checks. Its value has the type ", bounded(report.type, limit));
  } else if (report.status != 0 || text.empty()) {
    add("status: ", std::to_string(report.status));
  }
  return text;
}

} // namespace

json::array list_tools(const Settings& settings) {
  json::object run_properties;
  run_properties["session"] =
      property("string", "An agent's name, or a new name for a separate session. Default: main");
  run_properties["timeout"] =
      property("number", fmt::format("Seconds. Default: {}", settings.timeout_seconds));
  json::array tools;
  tools.push_back(tool("run",
                       fmt::format("{}\n\n{}", run_description, describe_confinement(settings)),
                       std::move(run_properties)));
  json::object check = tool("check", check_description, {});
  check["annotations"].emplace_object()["readOnlyHint"] = true;
  tools.push_back(std::move(check));
  return tools;
}

json::object tool_result(const RunReport& report, const Settings& settings) {
  json::object result{{"isError", report.status != 0}};
  result["content"].emplace_array().push_back(
      json::object{{"type", "text"}, {"text", result_text(report, settings.output_limit)}});
  result["structuredContent"] = result_fields(report, settings.output_limit);
  return result;
}

} // namespace leat::mcp
