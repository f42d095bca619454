// Turning values into text for people, terminals and other shells.
#include "base/quoting.hpp"
#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "library/colour.hpp"
#include "library/library.hpp"
#include "library/sizes.hpp"
#include "library/text_builder.hpp"
#include "shell/shell.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

namespace leat::library {
namespace {

Value as_shown(vm::Call& call) {
  const Value& value = call[0];
  if (value.is(ValueKind::string) || is_number(value)) {
    return Value::string(ScalarText(value).view());
  }
  return Value::string(codec::display(value));
}

/// The escapes that `styled` writes fill no cell.
std::size_t visible_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t escape = text.find("\x1b["); escape != std::string_view::npos;
       escape = text.find("\x1b[")) {
    width += display_width(text.substr(0, escape));
    const std::size_t last = text.find_first_not_of("0123456789;", escape + 2);
    text.remove_prefix(std::min(last, text.size() - 1) + 1);
  }
  return width + display_width(text);
}

enum class PaddedSide : std::uint8_t { left, right };

template <PaddedSide Side>
Value padded(vm::Call& call) {
  constexpr std::string_view builtin = Side == PaddedSide::left ? "pad-left" : "pad-right";
  constexpr std::string_view spaces = "                                ";
  const ScalarText text(call[1]);
  const std::size_t width = clamp_count(call.integer(0), longest_text + 1);
  check_text_size(builtin, width);
  TextBuilder result(builtin);
  result.append(Side == PaddedSide::right ? text.view() : "");
  for (std::size_t filled = visible_width(text.view()); filled < width; filled += spaces.size()) {
    result.append(spaces.substr(0, width - filled));
  }
  result.append(Side == PaddedSide::left ? text.view() : "");
  return std::move(result).finish();
}

std::string fixed_float(double number, int places) {
  constexpr std::size_t longest_whole_part = std::numeric_limits<double>::max_exponent10 + 3;
  std::string text(std::abs(number) < 1e6 ? 9 : longest_whole_part, ' ');
  text.append(static_cast<std::size_t>(places), ' ');
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number,
                                  std::chars_format::fixed, places)
                        .ptr;
  text.resize(static_cast<std::size_t>(end - text.data()));
  if (text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos) {
    text.erase(0, 1);
  }
  return text;
}

Value with_fixed_places(vm::Call& call) {
  const std::int64_t places = call.integer(0);
  if (places < 0) {
    throw Failure(failures::bad_argument,
                  fmt::format("fixed: a number cannot have {} decimal places", places),
                  "give 0 or more");
  }
  check_text_size("fixed", static_cast<std::uint64_t>(places));
  const Value& number = call[1];
  if (number.is(ValueKind::floating)) {
    const double finite = finite_float(number.as_float()).as_float();
    return Value::string(fixed_float(finite, static_cast<int>(places)));
  }
  std::string text =
      number.is(ValueKind::integer) ? std::to_string(number.as_int()) : scalar_text(number);
  if (places > 0) {
    text.append(".").append(static_cast<std::size_t>(places), '0');
  }
  return Value::string(text);
}

Value quoted_for_posix(vm::Call& call) {
  const ScalarText text(call[0]);
  if (text.view().contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("posix-quote: \"{}\" holds a zero byte", excerpt(text.view())),
                  "no shell word can: send such data through a pipe");
  }
  return Value::string(posix_quote(text.view()));
}

Value styled_text(vm::Call& call) {
  return Value::string(in_style(shell::Shell::of(call), call.text(0), ScalarText(call[1]).view()));
}

constexpr auto formatting_entries = std::to_array<vm::Builtin>({
    {.signature = {"str", "a:data -> String"},
     .summary = "Gives any data as the text that `echo` shows for it.",
     .example = "echo \"ports: !{str [80, 443]}\"",
     .output = "ports: [80,443]\n",
     .body = as_shown},
    {.signature = {"fixed", "Int -> a:number -> String"},
     .summary = "Writes a number with that many decimal places, rounded as `printf` does.",
     .example = "echo !{fixed 2 $[2 / 3]} !{fixed 1 7}",
     .output = "0.67 7.0\n",
     .body = with_fixed_places},
    {.signature = {"pad-left", "Int -> a:scalar -> String"},
     .summary = "Puts spaces in front, until the text fills that many columns of a terminal.",
     .example = "echo \"[!{pad-left 5 42}]\"",
     .output = "[   42]\n",
     .body = padded<PaddedSide::left>},
    {.signature = {"pad-right", "Int -> a:scalar -> String"},
     .summary = "Puts spaces behind, until the text fills that many columns of a terminal.",
     .example = "echo \"[!{pad-right 5 ok}]\"",
     .output = "[ok   ]\n",
     .body = padded<PaddedSide::right>},
    {.signature = {"posix-quote", "a:scalar -> String"},
     .summary = "Quotes text so that `sh`, or the far end of `ssh`, reads it as one word.",
     .example = "echo !{posix-quote 'my notes; draft.txt'}",
     .output = "'my notes; draft.txt'\n",
     .body = quoted_for_posix},
    {.signature = {"styled", "String -> a:scalar -> String"},
     .summary = "Colours text for a terminal, and leaves it plain for a file or a pipe; `NO_COLOR` "
                "and `FORCE_COLOR` overrule that.",
     .example = "echo !{styled 'bold red' FAILED} !{styled on-bright-blue 3}",
     .output = "FAILED 3\n",
     .body = styled_text},
});

} // namespace

std::span<const vm::Builtin> formatting_builtins() {
  return formatting_entries;
}

} // namespace leat::library
