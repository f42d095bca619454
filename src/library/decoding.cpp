#include "library/decoding.hpp"

#include "base/text.hpp"
#include "codec/csv/opening.hpp"
#include "codec/refusal.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace leat::library {

namespace {

Failure bad_csv_option(const vm::Call& call, std::string_view problem, std::string hint) {
  return {failures::bad_argument, fmt::format("{}: {}", builtin_name(call), problem),
          std::move(hint)};
}

Keys csv_columns(const vm::Call& call, const Value& names) {
  const std::string hint =
      "`header` is `true`, `false`, or a list of the columns' names, all different";
  if (!names.is(ValueKind::list) || names.items().empty()) {
    throw bad_csv_option(call, "`header` is no list of names", hint);
  }
  Keys columns;
  for (const Value& name : names.items()) {
    if (!name.is(ValueKind::string)) {
      throw bad_csv_option(call, "`header` holds " + codec::describe_value(name), hint);
    }
    if (columns.find(name)) {
      throw bad_csv_option(call, fmt::format("`header` repeats `{}`", excerpt(name.as_text())),
                           hint);
    }
    columns.add(name);
  }
  return columns;
}

codec::Totals csv_totals(const vm::Call& call, std::string_view choice) {
  if (choice != "keep" && choice != "drop") {
    throw bad_csv_option(call, fmt::format("`totals` is `{}`", excerpt(choice)),
                         "`totals` is `keep` or `drop`");
  }
  return choice == "keep" ? codec::Totals::keep : codec::Totals::drop;
}

} // namespace

std::string_view builtin_name(const vm::Call& call) {
  const program::BuiltinId id(call.unit().program.nodes[call.node()].datum);
  return call.code().builtins().signature(id).name;
}

codec::Door door_of(const vm::Call& call) {
  return {.name = builtin_name(call),
          .site = call.site(),
          .index = call.unit().index,
          .unit = call.code().id(),
          .fixings = shell::Shell::of(call).session().part<codec::Fixings>(),
          .only_data = true};
}

DecoderInput::DecoderInput(const vm::Call& call)
    : input_(shell::Shell::of(call)),
      origin_{.decoder = builtin_name(call), .input = input_.name()} {}

std::optional<char> csv_separator(const vm::Call& call, const Value& options) {
  const Value* option = given_field(options, "sep");
  if (option == nullptr) {
    return std::nullopt;
  }
  const std::string_view text = option->as_text();
  if (text == "tab" || text == "\\t") {
    return '\t';
  }
  if (text.size() != 1 || !codec::can_separate(text.front())) {
    throw bad_csv_option(call, fmt::format("`{}` cannot be a separator", excerpt(text)),
                         "`sep` is `tab`, or one ASCII character other than a quote or a line end");
  }
  return text.front();
}

codec::CsvOptions csv_options(const vm::Call& call, const Value& options) {
  codec::CsvOptions chosen{.separator = csv_separator(call, options)};
  if (const Value* skip = given_field(options, "skip")) {
    if (skip->as_int() < 0) {
      throw bad_csv_option(call, fmt::format("`skip` is {}", skip->as_int()),
                           "`skip` counts the lines above the header, so it is 0 or more");
    }
    chosen.skip = static_cast<std::size_t>(skip->as_int());
  }
  if (const Value* header = given_field(options, "header")) {
    if (header->is(ValueKind::boolean)) {
      chosen.has_header = header->as_bool();
    } else {
      chosen.columns = csv_columns(call, *header);
    }
  }
  if (const Value* totals = given_field(options, "totals")) {
    chosen.totals = csv_totals(call, totals->as_text());
  } else if (!chosen.has_header || chosen.columns) {
    chosen.totals = codec::Totals::keep;
  }
  return chosen;
}

} // namespace leat::library
