#include "codec/json_writer.hpp"

#include "base/utf8.hpp"
#include "codec/encoding.hpp"
#include "codec/numbers.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace leat::codec {

namespace {

constexpr std::array<bool, 256> bytes_plain_in_quotes = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = ' '; byte < 0x7f; ++byte) {
    plain[byte] = byte != '"' && byte != '\\';
  }
  return plain;
}();

bool is_plain_in_quotes(char byte) {
  return bytes_plain_in_quotes[static_cast<unsigned char>(byte)];
}

void write_ascii_escape(Output& out, char character) {
  constexpr std::string_view named = "\"\\\n\r\t\b\f";
  constexpr std::string_view names = "\"\\nrtbf";
  if (const std::size_t position = named.find(character); position != std::string_view::npos) {
    out.put('\\');
    out.put(names[position]);
  } else {
    out.put(fmt::format("\\u{:04x}", static_cast<unsigned>(character)));
  }
}

/// Writes the bytes above ASCII that start `rest`, and gives how many it took.
std::size_t write_beyond_ascii(Output& out, std::string_view rest, std::string_view whole,
                               bool shown) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  constexpr std::size_t longest_run = 256;
  const std::string_view window = rest.substr(0, longest_run);
  const std::size_t valid =
      valid_utf8_length({window.begin(), std::ranges::find_if(window, is_ascii)});
  if (valid != 0) {
    out.put(rest.substr(0, valid));
    return valid;
  }
  if (!shown) {
    throw not_utf8(whole);
  }
  out.put(fmt::format("\\\\x{:02x}", static_cast<unsigned char>(rest.front())));
  return 1;
}

void write_escaped(Output& out, std::string_view text, bool shown) {
  for (std::size_t at = 0; at < text.size();) {
    if (is_plain_in_quotes(text[at])) {
      out.put(text[at++]);
    } else if (static_cast<unsigned char>(text[at]) < 0x80) {
      write_ascii_escape(out, text[at++]);
    } else {
      at += write_beyond_ascii(out, text.substr(at), text, shown);
    }
  }
}

class JsonWriter {
public:
  JsonWriter(Output& out, const JsonStyle& style) : out_(out), style_(style) {}

  void write(const Value& value, std::size_t depth) {
    switch (value.kind()) {
    case ValueKind::unit:
      out_.put("null");
      break;
    case ValueKind::boolean:
      out_.put(value.as_bool() ? std::string_view("true") : std::string_view("false"));
      break;
    case ValueKind::integer:
    case ValueKind::floating:
    case ValueKind::wide_integer:
      write_number(value);
      break;
    case ValueKind::string:
      write_quoted(out_, value.as_text(), style_.shown);
      break;
    case ValueKind::list:
    case ValueKind::record:
      write_container(value, depth);
      break;
    case ValueKind::bytes:
    case ValueKind::variant:
      write(plain_form(value), depth);
      break;
    case ValueKind::closure:
    case ValueKind::partial:
      write_placeholder(value, "<block>");
      break;
    case ValueKind::capability:
      write_placeholder(value, "<capability>");
      break;
    case ValueKind::handle:
      write_placeholder(value, "<handle>");
      break;
    }
  }

private:
  void write_number(const Value& number) {
    if (!number.is_counted() || is_json_number(ScalarText(number).view())) {
      out_.put_scalar(number);
    } else if (const Value plain = plain_number(number); !plain.is_unit()) {
      out_.put_scalar(plain);
    } else {
      write_placeholder(number, scalar_text(number));
    }
  }

  void write_placeholder(const Value& value, std::string_view placeholder) {
    if (!style_.shown) {
      throw Unencodable{.found = value,
                        .reason = "which JSON cannot hold",
                        .hint = "replace it first, as with its `str`"};
    }
    write_quoted(out_, placeholder);
  }

  void write_container(const Value& container, std::size_t depth) {
    check_depth(depth);
    const bool is_record = container.is(ValueKind::record);
    const Value* const keys = is_record ? container.keys().data() : nullptr;
    bool is_empty = true;
    out_.put(is_record ? '{' : '[');
    for_each_part(container, [&](std::size_t position, const Value& part) {
      if (!std::exchange(is_empty, false)) {
        out_.put(',');
      }
      start_line(depth + 1);
      if (is_record) {
        write_quoted(out_, keys[position].as_text(), style_.shown);
        out_.put(':');
        if (style_.pretty) {
          out_.put(' ');
        }
      }
      write(part, depth + 1);
    });
    if (!is_empty) {
      start_line(depth);
    }
    out_.put(is_record ? '}' : ']');
  }

  void start_line(std::size_t depth) {
    if (style_.pretty) {
      out_.put('\n');
      out_.put_spaces(2 * depth);
    }
  }

  Output& out_;
  JsonStyle style_;
};

} // namespace

void write_quoted(Output& out, std::string_view text, bool shown) {
  out.put('"');
  if (!out.put_if_plain(text, [](char byte) { return is_plain_in_quotes(byte); })) {
    write_escaped(out, text, shown);
  }
  out.put('"');
}

void write_json(Output& out, const Value& value, const JsonStyle& style) {
  JsonWriter(out, style).write(value, 0);
}

std::string json_text(const Value& value, const JsonStyle& style) {
  Output out;
  try {
    write_json(out, value, style);
  } catch (const Unencodable& problem) {
    throw problem.failure("to-json");
  }
  return std::move(out).take();
}

void write_display(Output& out, const Value& value) {
  if (value.is_unit()) {
    out.put("()");
  } else if (value.is(ValueKind::string) || is_number(value)) {
    out.put_scalar(value);
  } else {
    write_json(out, value, {.shown = true});
  }
}

std::string display(const Value& value) {
  if (value.is(ValueKind::string) || is_number(value)) {
    return scalar_text(value);
  }
  Output out;
  write_display(out, value);
  return std::move(out).take();
}

} // namespace leat::codec
