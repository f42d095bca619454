// Values as JSON, and as a person is shown them.
//
// `()` is `null`, Bytes are their base64 text, and a variant is an object whose one key is its tag.
#pragma once

#include "codec/output.hpp"
#include "value/value.hpp"

#include <string>
#include <string_view>

namespace leat::codec {

struct JsonStyle {
  /// Two spaces a level; otherwise there is no space at all.
  bool pretty = false;
  /// For people: what JSON cannot hold is no failure. A block is `"<block>"`, a handle and a
  /// capability are named likewise, and a byte that is not UTF-8 is written as the text `\xNN`.
  bool shown = false;
};

/// Writes no line end after the value. Like the other formats' writers, it throws `Unencodable`.
void write_json(Output& out, const Value& value, const JsonStyle& style = {});

/// What cannot be written is a failure.
std::string json_text(const Value& value, const JsonStyle& style = {});

/// What `echo`, `str` and `-c` show: text as it is, `()`, and anything else as compact JSON.
void write_display(Output& out, const Value& value);

std::string display(const Value& value);

/// Text in double quotes with JSON's escapes, which YAML and TOML read too. It throws
/// `Unencodable` if the text is not UTF-8, unless it is `shown`.
void write_quoted(Output& out, std::string_view text, bool shown = false);

} // namespace leat::codec
