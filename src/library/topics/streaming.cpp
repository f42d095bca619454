// Reducers that hand a block one line, document or row at a time, in constant memory.
#include "codec/json/reader.hpp"
#include "codec/json_writer.hpp"
#include "codec/lines.hpp"
#include "library/decoding.hpp"
#include "library/library.hpp"
#include "shell/shell.hpp"
#include "vm/field_use.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace leat::library {
namespace {

enum class Streamed : std::uint8_t { lines, json, csv, csv_with_options };

/// Where the block is among the arguments.
constexpr std::size_t block_position(Streamed format) {
  return format == Streamed::csv_with_options ? 1 : 0;
}

/// Says which part of the input an operation in the block failed on. What the script raised itself
/// is left as it is.
void note_input_place(Failure& failure, const codec::Origin& origin, std::size_t line) {
  if (failure.diagnostic.code != failures::raised.id) {
    std::string& hint = failure.diagnostic.hint;
    const std::string note = fmt::format("{} was at {}", origin.decoder, origin.place(line));
    hint += hint.empty() ? note : " (" + note + ")";
  }
}

/// Calls `take` with each value of the input, which the block gets as this argument.
template <Streamed Format, typename Take>
void stream(const vm::Call& call, std::size_t argument, Take take) {
  DecoderInput input(call);
  const auto take_at = [&](Value&& value, std::size_t line) {
    try {
      take(std::move(value));
    } catch (Failure& failure) {
      note_input_place(failure, input.origin(), line);
      throw;
    }
  };
  const auto take_record = [&](codec::Record& record) {
    take_at(std::move(record.value), record.line);
  };
  if constexpr (Format == Streamed::lines) {
    codec::read_terminated(
        input, input.origin(), '\n',
        [&](std::string_view text, std::size_t line) { take_at(Value::string(text), line); });
  } else if constexpr (Format == Streamed::json) {
    codec::read_json_stream(input, input.origin(), door_of(call), take_record);
  } else {
    codec::CsvOptions options =
        Format == Streamed::csv ? codec::CsvOptions() : csv_options(call, call[0]);
    options.wanted = vm::fields_read(call[block_position(Format)], argument);
    codec::read_csv(input, input.origin(), options, take_record);
  }
}

template <Streamed Format>
Value fold_stream(vm::Call& call) {
  const Value& block = call[block_position(Format)];
  Value state = call.take(block_position(Format) + 1);
  stream<Format>(call, 1,
                 [&](Value item) { state = call.apply(block, std::move(state), std::move(item)); });
  return state;
}

template <Streamed Format>
Value each_of_stream(vm::Call& call) {
  const Value& block = call[block_position(Format)];
  stream<Format>(call, 0, [&](Value item) { call.apply(block, std::move(item)); });
  return {};
}

void write_as_line(shell::Output& output, const Value& value) {
  if (value.is(ValueKind::string)) {
    output.write(value.as_text());
  } else {
    output.write(codec::display(value));
  }
  output.write('\n');
}

Value map_lines(vm::Call& call) {
  shell::Output& output = shell::Shell::of(call).output();
  stream<Streamed::lines>(call, 0, [&](Value line) {
    if (const Value result = call.apply(call[0], std::move(line)); !result.is_unit()) {
      write_as_line(output, result);
    }
  });
  output.end_message();
  return {};
}

Value filter_lines(vm::Call& call) {
  shell::Output& output = shell::Shell::of(call).output();
  stream<Streamed::lines>(call, 0, [&](const Value& line) {
    if (call.apply(call[0], line).as_bool()) {
      write_as_line(output, line);
    }
  });
  output.end_message();
  return {};
}

constexpr auto streaming_entries = std::to_array<vm::Builtin>({
    {.signature = {"fold-lines", "{a -> String -> F[i,o] a} -> a -> F[bytes,o] a"},
     .summary = "Carries a value through the input: the block gets the value so far and a line.",
     .example = "seq 4 | fold-lines { |total line| $[total + int(line)] } 0 | to-line",
     .output = "10\n",
     .body = fold_stream<Streamed::lines>},
    {.signature = {"each-line", "{String -> F[i,o] dropped b} -> F[bytes,o] Unit"},
     .summary = "Runs the block for each line, as soon as it comes.",
     .example = "seq 2 | each-line { |line| echo \"got $line\" }",
     .output = "got 1\ngot 2\n",
     .body = each_of_stream<Streamed::lines>},
    {.signature = {"map-lines", "{String -> F[i,o] b:data} -> F[bytes,bytes] Unit"},
     .summary =
         "Writes, for each line, what the block writes, and its result as a line unless that "
         "is `()`.",
     .example = R"(printf 'a\nb\n' | map-lines { |line| upper $line })",
     .output = "A\nB\n",
     .body = map_lines},
    {.signature = {"filter-lines", "{String -> F[i,o] Bool} -> F[bytes,bytes] Unit"},
     .summary = "Writes the lines for which the block gives `true`.",
     .example = "seq 9 11 | filter-lines { |line| starts-with '1' $line }",
     .output = "10\n11\n",
     .body = filter_lines},
    {.signature = {"fold-jsonl", "{a -> ?b -> F[i,o] a} -> a -> F[bytes,o] a"},
     .summary = "Does what `fold-lines` does, with JSON documents, each held to the block's use.",
     .example =
         R"(fold-jsonl { |total e| $[total + $e[ms]] } 0 << '{"ms": 3} {"ms": 4}' | to-line)",
     .output = "7\n",
     .body = fold_stream<Streamed::json>},
    {.signature = {"each-jsonl", "{?a -> F[i,o] dropped b} -> F[bytes,o] Unit"},
     .summary = "Runs the block for each JSON document, which is first held to the block's use.",
     .example = R"(each-jsonl { |event| echo $event[id] } << '{"id": 1} {"id": 2}')",
     .output = "1\n2\n",
     .body = each_of_stream<Streamed::json>},
    {.signature = {"fold-csv", "{a -> Map String -> F[i,o] a} -> a -> F[bytes,o] a"},
     .summary = "Does what `fold-lines` does, with the rows that `from-csv` would give.",
     .example = R"(fold-csv { |total row| $[total + int($row[n])] } 0 << "n\n3\n4\n" | to-line)",
     .output = "7\n",
     .body = fold_stream<Streamed::csv>},
    {.signature = {"each-csv", "{Map String -> F[i,o] dropped b} -> F[bytes,o] Unit"},
     .summary = "Runs the block for each row that `from-csv` would give, as soon as it comes.",
     .example = R"(each-csv { |row| echo $row[town] } << "zip,town\n01234,Ely\n")",
     .output = "Ely\n",
     .body = each_of_stream<Streamed::csv>},
    {.signature = {"fold-csv-with",
                   "[sep?: String, header?: h:data, skip?: Int, totals?: String] -> "
                   "{a -> Map String -> F[i,o] a} -> a -> F[bytes,o] a"},
     .summary = "Does what `fold-csv` does, with the options of `from-csv-with`.",
     .example = "seq 3 | fold-csv-with [header: [n]] { |all row| \"$all$row[n]\" } '' | to-line",
     .output = "123\n",
     .body = fold_stream<Streamed::csv_with_options>},
    {.signature = {"each-csv-with",
                   "[sep?: String, header?: h:data, skip?: Int, totals?: String] -> "
                   "{Map String -> F[i,o] dropped b} -> F[bytes,o] Unit"},
     .summary = "Does what `each-csv` does, with the options of `from-csv-with`.",
     .example =
         R"(each-csv-with [skip: 1] { |row| echo $row[town] } << "Towns\nzip,town\n1,Ely\n")",
     .output = "Ely\n",
     .body = each_of_stream<Streamed::csv_with_options>},
});

} // namespace

std::span<const vm::Builtin> streaming_builtins() {
  return streaming_entries;
}

} // namespace leat::library
