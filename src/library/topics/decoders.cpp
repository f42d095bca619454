// From bytes to a value: the decoders that read all of their input, and `admit`.
#include "codec/admission.hpp"
#include "codec/json/reader.hpp"
#include "codec/lines.hpp"
#include "codec/toml/reader.hpp"
#include "codec/yaml/reader.hpp"
#include "library/decoding.hpp"
#include "library/library.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "value/list.hpp"
#include "value/text.hpp"

#include <array>
#include <utility>

namespace leat::library {
namespace {

Value whole_input(const vm::Call& call) {
  return shell::Input(shell::Shell::of(call)).read_all();
}

Value from_string(vm::Call& call) {
  return as_string(whole_input(call));
}

Value from_line(vm::Call& call) {
  Value all = from_string(call);
  shorten_text(all, shell::without_line_end(all.as_text()).size());
  return all;
}

Value from_bytes(vm::Call& call) {
  return as_bytes(whole_input(call));
}

template <char Terminator>
Value from_terminated(vm::Call& call) {
  DecoderInput input(call);
  Value list = Value::empty_list();
  codec::read_terminated(
      input, input.origin(), Terminator,
      [&](std::string_view text, std::size_t) { push_back(list, Value::string(text)); });
  return list;
}

template <Value (*Read)(codec::Source&, const codec::Origin&, const codec::Door&)>
Value through_door(vm::Call& call) {
  DecoderInput input(call);
  return Read(input, input.origin(), door_of(call));
}

Value from_json_at(vm::Call& call) {
  DecoderInput input(call);
  return codec::read_json_at(input, input.origin(), door_of(call), call[0].items());
}

Value csv_rows(const vm::Call& call, const codec::CsvOptions& options) {
  DecoderInput input(call);
  Value rows = Value::empty_list();
  codec::read_csv(input, input.origin(), options,
                  [&](codec::Record& row) { push_back(rows, std::move(row.value)); });
  return rows;
}

Value from_csv(vm::Call& call) {
  return csv_rows(call, {});
}

Value from_csv_with(vm::Call& call) {
  return csv_rows(call, csv_options(call, call[0]));
}

Value admit_again(vm::Call& call) {
  return codec::admit(door_of(call), call[0]);
}

constexpr auto decoder_entries = std::to_array<vm::Builtin>({
    {.signature = {"from-string", "F[bytes,none] String"},
     .summary = "Gives all of the input as text, exactly as it is.",
     .example = "echo hi | from-string | to-json",
     .output = "\"hi\\n\"\n",
     .body = from_string},
    {.signature = {"from-line", "F[bytes,none] String"},
     .summary = "Gives all of the input as text, less one line end at its end.",
     .example = "echo hi | from-line | to-json",
     .output = "\"hi\"\n",
     .body = from_line},
    {.signature = {"from-bytes", "F[bytes,none] Bytes"},
     .summary = "Gives all of the input as Bytes.",
     .example = "echo café | from-bytes | length | to-line",
     .output = "6\n",
     .body = from_bytes},
    {.signature = {"from-lines", "F[bytes,none] [String]"},
     .summary = "Gives the input's lines; LF or CRLF ends one, and the last needs neither.",
     .example = R"(printf 'a\r\nb' | from-lines | to-json)",
     .output = "[\"a\",\"b\"]\n",
     .body = from_terminated<'\n'>},
    {.signature = {"from-nul", "F[bytes,none] [String]"},
     .summary = "Gives the texts that NUL bytes end, as `find -print0` writes them.",
     .example = R"(printf 'a b\0c\0' | from-nul | to-json)",
     .output = "[\"a b\",\"c\"]\n",
     .body = from_terminated<'\0'>},
    {.signature = {"from-json", "F[bytes,none] ?a"},
     .summary = "Decodes one JSON document, and holds it to the way the script uses it.",
     .example = "let pod = from-json << '{\"restarts\": 2}'\necho $[$pod[restarts] + 1]",
     .output = "3\n",
     .body = through_door<codec::read_json>},
    {.signature = {"from-json-at", "[String] -> F[bytes,none] ?a"},
     .summary = "Decodes the part of a JSON document that these keys and positions lead to.",
     .example = R"(from-json-at [items, '1'] << '{"items": [7, "b"]}' | upper | to-line)",
     .output = "B\n",
     .body = from_json_at},
    {.signature = {"from-jsonl", "F[bytes,none] [?a]"},
     .summary = "Decodes JSON documents that follow one another, as a list.",
     .example = "seq 3 | from-jsonl | sum | to-line",
     .output = "6\n",
     .body = through_door<codec::read_json_list>},
    {.signature = {"from-csv", "F[bytes,none] [Map String]"},
     .summary = "Gives a map of text for each row under the header, whose separator it uses.",
     .example = R"(from-csv << "zip;town\n01234;Ely\n" | to-json)",
     .output = "[{\"zip\":\"01234\",\"town\":\"Ely\"}]\n",
     .body = from_csv},
    {.signature = {"from-csv-with",
                   "[sep?: String, header?: h:data, skip?: Int, totals?: String] -> "
                   "F[bytes,none] [Map String]"},
     .summary = "Does what `from-csv` does, with a separator, lines to skip at the top, "
                "`totals: drop` or `keep`, or for a file with no header, `header: false` or a list "
                "of names.",
     .example = R"(from-csv-with [sep: ':', header: [user, id]] << "ada:1\n" | to-json)",
     .output = "[{\"user\":\"ada\",\"id\":\"1\"}]\n",
     .body = from_csv_with},
    {.signature = {"from-yaml", "F[bytes,none] ?a"},
     .summary = "Decodes one YAML document by the 1.2 core schema, as `from-json` does JSON.",
     .example = R"(from-yaml << "country: no\nports: [80]\n" | to-json)",
     .output = "{\"country\":\"no\",\"ports\":[80]}\n",
     .body = through_door<codec::read_yaml>},
    {.signature = {"from-yaml-all", "F[bytes,none] [?a]"},
     .summary = "Decodes every YAML document that has anything in it, as a list.",
     .example = R"(from-yaml-all << "kind: Pod\n---\nkind: Job\n" | { |d| echo $d[kind] })",
     .output = "Pod\nJob\n",
     .body = through_door<codec::read_yaml_list>},
    {.signature = {"from-toml", "F[bytes,none] ?a"},
     .summary = "Decodes a TOML document, as `from-json` does JSON; a date or time is its text.",
     .example = R"(from-toml << "[server]\nport = 80\n" | to-json)",
     .output = "{\"server\":{\"port\":80}}\n",
     .body = through_door<codec::read_toml>},
    {.signature = {"admit", "a:data -> ?b"},
     .summary = "Gives the value back, held afresh to the way this result is used.",
     .example = "for !{from-json << '[\"a\", {\"url\": \"b\"}]'} { |link|\n"
                "  let url = upper !{admit $link} ? upper !{admit $link}[url]\n"
                "  echo $url\n"
                "}",
     .output = "A\nB\n",
     .body = admit_again},
});

} // namespace

std::span<const vm::Builtin> decoders_builtins() {
  return decoder_entries;
}

} // namespace leat::library
