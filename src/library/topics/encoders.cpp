// From a value to bytes.
#include "codec/csv/writer.hpp"
#include "codec/encoding.hpp"
#include "codec/json_writer.hpp"
#include "codec/table.hpp"
#include "codec/toml/writer.hpp"
#include "codec/yaml/writer.hpp"
#include "library/decoding.hpp"
#include "library/library.hpp"
#include "shell/shell.hpp"
#include "value/record.hpp"

#include <array>

namespace leat::library {
namespace {

/// The body of an encoder that writes its last argument.
template <void (*Write)(const vm::Call& call, codec::Output& out, const Value& value)>
Value encoder(vm::Call& call) {
  shell::Shell& shell = shell::Shell::of(call);
  codec::Output out([&shell](std::string_view bytes) {
    shell.poll();
    shell.output().write(bytes);
  });
  try {
    Write(call, out, call.arguments().back());
  } catch (const codec::Unencodable& problem) {
    throw problem.failure(builtin_name(call));
  }
  out.flush();
  shell.output().end_message();
  return {};
}

void encode_text(const vm::Call& /*call*/, codec::Output& out, const Value& value) {
  if (value.is(ValueKind::bytes)) {
    out.put(value.as_text());
  } else {
    codec::write_display(out, value);
  }
}

void encode_line(const vm::Call& call, codec::Output& out, const Value& value) {
  encode_text(call, out, value);
  out.put('\n');
}

void encode_nul_ended(const vm::Call& call, codec::Output& out, const Value& value) {
  if ((value.is(ValueKind::string) || value.is(ValueKind::bytes)) &&
      value.as_text().contains('\0')) {
    throw codec::Unencodable{.found = value,
                             .reason = "whose NUL would split it in two",
                             .hint = "`to-json` can write any text"};
  }
  encode_text(call, out, value);
  out.put('\0');
}

template <bool IsPretty>
void encode_json(const vm::Call& /*call*/, codec::Output& out, const Value& value) {
  codec::write_json(out, value, {.pretty = IsPretty});
  out.put('\n');
}

template <void (*Write)(const vm::Call& call, codec::Output& out, const Value& value)>
void encode_each(const vm::Call& call, codec::Output& out, const Value& list) {
  codec::for_each_part(list, [&](std::size_t, const Value& item) { Write(call, out, item); });
}

template <void (*Write)(codec::Output& out, const Value& value)>
void encode_with(const vm::Call& /*call*/, codec::Output& out, const Value& value) {
  Write(out, value);
}

void encode_csv(const vm::Call& /*call*/, codec::Output& out, const Value& records) {
  codec::write_csv(out, records);
}

void encode_csv_with(const vm::Call& call, codec::Output& out, const Value& records) {
  const Value* raw = given_field(call[0], "raw");
  codec::write_csv(out, records,
                   {.separator = csv_separator(call, call[0]).value_or(','),
                    .raw = raw != nullptr && raw->as_bool()});
}

void encode_table(const vm::Call& /*call*/, codec::Output& out, const Value& value) {
  out.put(codec::table_text(value));
}

constexpr auto encoder_entries = std::to_array<vm::Builtin>({
    {.signature = {"to-string", "a:data -> F[none,bytes] Unit"},
     .summary = "Writes text as it is, and other data as `echo` does, with no line end.",
     .example = "to-string abc | wc -c",
     .output = "3\n",
     .body = encoder<encode_text>},
    {.signature = {"to-line", "a:data -> F[none,bytes] Unit"},
     .summary = "Does what `to-string` does, and then ends the line.",
     .example = "[1, 2] | sum | to-line",
     .output = "3\n",
     .body = encoder<encode_line>},
    {.signature = {"to-bytes", "Bytes -> F[none,bytes] Unit"},
     .summary = "Writes Bytes as they are.",
     .example = "echo hi | from-bytes | to-bytes",
     .output = "hi\n",
     .body = encoder<encode_text>},
    {.signature = {"to-lines", "[a:data] -> F[none,bytes] Unit"},
     .summary = "Writes each element as a line.",
     .example = "[b, a] | to-lines | sort",
     .output = "a\nb\n",
     .body = encoder<encode_each<encode_line>>},
    {.signature = {"to-nul", "[a:data] -> F[none,bytes] Unit"},
     .summary = "Writes each element and then a NUL byte, as `xargs -0` reads them.",
     .example = "['a b', c] | to-nul | xargs -0 -n1 echo",
     .output = "a b\nc\n",
     .body = encoder<encode_each<encode_nul_ended>>},
    {.signature = {"to-json", "a:data -> F[none,bytes] Unit"},
     .summary = "Writes compact JSON, and a line end.",
     .example = "to-json [host: 'h', ports: [80, 443]]",
     .output = "{\"host\":\"h\",\"ports\":[80,443]}\n",
     .body = encoder<encode_json<false>>},
    {.signature = {"to-json-pretty", "a:data -> F[none,bytes] Unit"},
     .summary = "Writes JSON indented by two spaces a level, and a line end.",
     .example = "to-json-pretty [port: 80]",
     .output = "{\n  \"port\": 80\n}\n",
     .body = encoder<encode_json<true>>},
    {.signature = {"to-jsonl", "[a:data] -> F[none,bytes] Unit"},
     .summary = "Writes each element as a line of JSON.",
     .example = "to-jsonl [[n: 1], [n: 2]]",
     .output = "{\"n\":1}\n{\"n\":2}\n",
     .body = encoder<encode_each<encode_json<false>>>},
    {.signature = {"to-csv", "[[...r:data]] -> F[none,bytes] Unit"},
     .summary = "Writes records or maps as CSV under a header of all their keys, with a `'` before "
                "any cell that a spreadsheet would run.",
     .example = "to-csv [[name: 'Lee, Ada', sum: '=1+1']]",
     .output = "name,sum\n\"Lee, Ada\",'=1+1\n",
     .body = encoder<encode_csv>},
    {.signature = {"to-csv-with",
                   "[sep?: String, raw?: Bool] -> [[...r:data]] -> F[none,bytes] Unit"},
     .summary = "Does what `to-csv` does, with another separator, or with formulas left `raw`.",
     .example = "to-csv-with [sep: ';', raw: true] [[n: 1, sum: '=1+1']]",
     .output = "n;sum\n1;=1+1\n",
     .body = encoder<encode_csv_with>},
    {.signature = {"to-yaml", "a:data -> F[none,bytes] Unit"},
     .summary = "Writes a YAML document that readers of 1.1 and of 1.2 agree on.",
     .example = "to-yaml [country: 'no', ports: [80]]",
     .output = "country: \"no\"\nports:\n- 80\n",
     .body = encoder<encode_with<codec::write_yaml>>},
    {.signature = {"to-yaml-all", "[a:data] -> F[none,bytes] Unit"},
     .summary = "Writes each element as a YAML document, with `---` between them.",
     .example = "to-yaml-all [[kind: Pod], [kind: Job]]",
     .output = "kind: Pod\n---\nkind: Job\n",
     .body = encoder<encode_with<codec::write_yaml_list>>},
    {.signature = {"to-toml", "[...r:data] -> F[none,bytes] Unit"},
     .summary = "Writes a record or a map as TOML, with its keys in order.",
     .example = "to-toml [name: 'web', server: [port: 80]]",
     .output = "name = \"web\"\n\n[server]\nport = 80\n",
     .body = encoder<encode_with<codec::write_toml>>},
    {.signature = {"to-table", "a:data -> F[none,bytes] Unit"},
     .summary = "Writes aligned columns, for people: a row for each element or field.",
     .example = "to-table [[name: 'web', port: 80], [name: 'search', port: 9200]]",
     .output = "name    port\nweb       80\nsearch  9200\n",
     .body = encoder<encode_table>},
});

} // namespace

std::span<const vm::Builtin> encoders_builtins() {
  return encoder_entries;
}

} // namespace leat::library
