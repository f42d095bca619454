// Searching, cutting and joining text. Bytes that are not UTF-8 pass through.
#include "base/text.hpp"

#include "base/utf8.hpp"
#include "library/characters.hpp"
#include "library/library.hpp"
#include "library/sizes.hpp"
#include "library/text_builder.hpp"
#include "shell/words.hpp"
#include "value/character_places.hpp"
#include "value/list.hpp"
#include "value/text.hpp"
#include "vm/call.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace leat::library {
namespace {

/// Calls `take` with what stands before each separator, and gives what is left after the last.
template <typename Take>
std::string_view cut_at_each(std::string_view text, std::string_view separator, vm::Host& host,
                             Take take) {
  for (std::size_t end = find_part(text, separator); end != std::string_view::npos;
       end = find_part(text, separator)) {
    host.poll();
    take(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  return text;
}

template <LetterCase Wanted>
Value text_in_case(vm::Call& call) {
  if (!is_ascii(call.text(0))) {
    return Value::string(in_case(call.text(0), Wanted));
  }
  change_ascii_case(own_bytes(call[0]), Wanted);
  return call.take(0);
}

Value trim_text(vm::Call& call) {
  const std::string_view inner = trimmed(call.text(0));
  const bool is_same = inner.size() == call.text(0).size() && !is_verbatim(call[0]);
  return is_same ? call.take(0) : Value::string(inner);
}

Value split_lines(vm::Call& call) {
  Value lines = Value::empty_list();
  for (std::string_view rest = call.text(0); !rest.empty();) {
    call.host().poll();
    push_back(lines, Value::string(shell::without_line_end(take_line(rest))));
  }
  return lines;
}

/// Room for the pieces of a typical line, so that splitting one allocates once.
Value list_for_pieces(std::string_view text) {
  return reserved_list(std::min<std::size_t>(text.size() / 4, 14) + 1);
}

Value split_words(vm::Call& call) {
  Value words = list_for_pieces(call.text(0));
  vm::Host& host = call.host();
  for_each_word(call.text(0), [&](std::string_view rest, std::size_t size) {
    host.poll();
    push_back(words, string_from_start(rest, size));
  });
  return words;
}

Value split_on(vm::Call& call) {
  std::string_view rest = call.text(1);
  Value pieces = list_for_pieces(rest);
  const auto add = [&, end = rest.end()](std::string_view piece) {
    push_back(pieces, string_from_start({piece.begin(), end}, piece.size()));
  };
  if (!call.text(0).empty()) {
    add(cut_at_each(rest, call.text(0), call.host(), add));
    return pieces;
  }
  while (const std::size_t size = character_size(rest)) {
    call.host().poll();
    add(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return pieces;
}

/// Absent unless all are Strings. Their size is then known, so each is copied straight to its
/// place.
std::optional<Value> joined_strings(std::span<const Value> strings, std::string_view separator) {
  std::uint64_t size = separator.size() * (strings.size() - 1);
  for (const Value& string : strings) {
    if (!string.is(ValueKind::string)) {
      return std::nullopt;
    }
    size += string.as_text().size();
  }
  check_text_size("intercalate", size);
  Value joined = blank_string(size);
  char* next = own_bytes(joined).data();
  const auto put = [&](std::string_view piece) { next += piece.copy(next, piece.size()); };
  put(strings.front().as_text());
  for (std::size_t position = 1; position < strings.size(); ++position) {
    prefetch_ahead(strings, position);
    if (separator.size() == 1) {
      *next++ = separator.front();
    } else {
      put(separator);
    }
    put(strings[position].as_text());
  }
  return joined;
}

Value intercalate(vm::Call& call) {
  if (call[1].items().empty()) {
    return Value::string("");
  }
  if (std::optional<Value> joined = joined_strings(call[1].items(), call.text(0))) {
    return std::move(*joined);
  }
  TextBuilder joined("intercalate");
  std::string_view separator;
  for (const Value& item : call[1].items()) {
    joined.append(separator);
    joined.append(ScalarText(item).view());
    separator = call.text(0);
  }
  return std::move(joined).finish();
}

Value contains_part(vm::Call& call) {
  return Value::boolean(find_part(call.text(1), call.text(0)) != std::string_view::npos);
}

Value starts_with(vm::Call& call) {
  return Value::boolean(call.text(1).starts_with(call.text(0)));
}

Value ends_with(vm::Call& call) {
  return Value::boolean(call.text(1).ends_with(call.text(0)));
}

Value replace_all(vm::Call& call) {
  if (call.text(0).empty()) {
    throw Failure(failures::bad_argument, "replace-all: the text to look for is empty",
                  "write what to look for, and then its replacement: replace-all OLD NEW $text");
  }
  const std::string_view replacement = call.text(1);
  TextBuilder replaced("replace-all");
  const auto add = [&](std::string_view piece) {
    replaced.append(piece);
    replaced.append(replacement);
  };
  const std::string_view rest = cut_at_each(call.text(2), call.text(0), call.host(), add);
  if (rest.size() == call.text(2).size()) {
    return call.take(2);
  }
  replaced.append(rest);
  return std::move(replaced).finish();
}

Value slice_text(vm::Call& call) {
  const std::string_view text = call.text(2);
  const bool counts_back = call.integer(0) < 0 || call.integer(1) < 0;
  const auto length = static_cast<std::int64_t>(counts_back ? count_characters(call[2]) : 0);
  const auto place = [&](std::int64_t index) {
    return clamp_count(index < 0 ? index + length : index, text.size());
  };
  const std::size_t from = place(call.integer(0));
  const std::size_t below = std::max(from, place(call.integer(1)));
  const std::string_view rest = text.substr(offset_of_character(call[2], from));
  return Value::string(first_characters(rest, below - from));
}

std::string_view indentation_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

Value dedent(vm::Call& call) {
  std::string_view text = call.text(0);
  if (!take_prefix(text, "\n")) {
    take_prefix(text, "\r\n");
  }
  std::optional<std::string_view> margin;
  for (std::string_view rest = text; !rest.empty();) {
    if (const std::string_view line = take_line(rest); !trimmed(line).empty()) {
      const std::string_view known = margin.value_or(indentation_of(line));
      margin = {known.begin(), std::ranges::mismatch(known, line).in1};
    }
  }
  std::string dedented;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    dedented += line.substr(trimmed(line).empty() ? indentation_of(line).size() : margin->size());
  }
  return Value::string(dedented);
}

constexpr auto text_entries = std::to_array<vm::Builtin>({
    {.signature = {"upper", "String -> String"},
     .summary = "Gives the text in capitals.",
     .example = "echo !{upper 'café'}",
     .output = "CAFÉ\n",
     .body = text_in_case<LetterCase::upper>},
    {.signature = {"lower", "String -> String"},
     .summary = "Gives the text in small letters.",
     .example = "echo !{lower README}",
     .output = "readme\n",
     .body = text_in_case<LetterCase::lower>},
    {.signature = {"trim", "String -> String"},
     .summary = "Removes the white space at both ends.",
     .example = "'  two words ' | trim | to-json",
     .output = "\"two words\"\n",
     .body = trim_text},
    {.signature = {"lines", "String -> [String]"},
     .summary = "Splits text at each LF or CRLF; the last line needs none.",
     .example = R"("one\r\ntwo\n" | lines | to-json)",
     .output = "[\"one\",\"two\"]\n",
     .body = split_lines},
    {.signature = {"words", "String -> [String]"},
     .summary = "Splits text at runs of white space, and gives no empty word.",
     .example = "' one   two ' | words | to-json",
     .output = "[\"one\",\"two\"]\n",
     .body = split_words},
    {.signature = {"split-on", "String -> String -> [String]"},
     .summary = "Splits text at each separator, or into characters if that is empty.",
     .example = "'a::b' | split-on ':' | to-json",
     .output = "[\"a\",\"\",\"b\"]\n",
     .body = split_on},
    {.signature = {"intercalate", "String -> [a:scalar] -> String"},
     .summary = "Joins a list into one text, with the separator between its elements.",
     .example = "[usr, local, bin] | intercalate / | to-line",
     .output = "usr/local/bin\n",
     .body = intercalate},
    {.signature = {"contains", "String -> String -> Bool"},
     .summary = "Says whether the first text occurs in the second.",
     .example = "'disk is full' | contains full | to-json",
     .output = "true\n",
     .body = contains_part},
    {.signature = {"starts-with", "String -> String -> Bool"},
     .summary = "Says whether the second text starts with the first.",
     .example = "'refs/tags/v1' | starts-with refs/ | to-json",
     .output = "true\n",
     .body = starts_with},
    {.signature = {"ends-with", "String -> String -> Bool"},
     .summary = "Says whether the second text ends with the first.",
     .example = "'notes.txt' | ends-with .md | to-json",
     .output = "false\n",
     .body = ends_with},
    {.signature = {"replace-all", "String -> String -> String -> String"},
     .summary = "Replaces each occurrence of the first text by the second; neither is a pattern.",
     .example = "'1.2.3' | replace-all . _ | to-line",
     .output = "1_2_3\n",
     .body = replace_all},
    {.signature = {"slice", "Int -> Int -> String -> String"},
     .summary = "Gives the characters from one position up to another; a negative one counts from "
                "the end.",
     .example = "echo !{slice 0 4 '2026-01-02'} !{slice 1 -1 '(inner)'}",
     .output = "2026 inner\n",
     .body = slice_text},
    {.signature = {"dedent", "String -> String"},
     .summary = "Removes the indentation that all lines share, and a line end at the very start.",
     .example = "dedent '\n  server:\n    port: 80\n  ' | to-string",
     .output = "server:\n  port: 80\n",
     .body = dedent},
});

} // namespace

std::span<const vm::Builtin> text_builtins() {
  return text_entries;
}

} // namespace leat::library
