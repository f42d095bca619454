#include "codec/toml/writer.hpp"

#include "codec/encoding.hpp"
#include "codec/json_writer.hpp"
#include "codec/numbers.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

namespace leat::codec {

namespace {

bool is_table(const Value& value) {
  return value.is(ValueKind::record);
}

bool is_list_of_tables(const Value& value) {
  return value.is(ValueKind::list) && !value.items().empty() &&
         std::ranges::all_of(value.items(), is_table);
}

/// How many of a table's fields are written as `key = value`.
std::size_t assigned_count(const Value& table) {
  std::span<const Value> fields = table.values();
  while (!fields.empty() && (is_table(fields.back()) || is_list_of_tables(fields.back()))) {
    fields = fields.first(fields.size() - 1);
  }
  return fields.size();
}

/// The spelling is from one of the decoders.
bool is_toml_number(std::string spelling, double number) {
  if (!std::isfinite(number)) {
    return !spelling.contains('.') && (spelling.ends_with("inf") || spelling.ends_with("nan"));
  }
  std::erase(spelling, '_');
  return spelling.starts_with("0x") || spelling.starts_with("0o") || spelling.starts_with("0b") ||
         is_json_number(std::string_view(spelling).substr(spelling.starts_with('+') ? 1 : 0));
}

std::string toml_number(const Value& number) {
  if (number.is(ValueKind::wide_integer)) {
    throw Unencodable{.found = number,
                      .reason = "but a TOML integer has only 64 bits",
                      .hint = "write its `str` instead"};
  }
  std::string text = number_spelling(number);
  if (!is_spelled(number) || is_toml_number(text, number.as_float())) {
    return text;
  }
  if (const Value plain = plain_number(number); !plain.is_unit()) {
    return scalar_text(plain);
  }
  if (std::isnan(number.as_float())) {
    return "nan";
  }
  return number.as_float() < 0 ? "-inf" : "inf";
}

void write_toml_key(Output& out, std::string_view key) {
  constexpr std::string_view bare =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  if (!key.empty() && key.find_first_not_of(bare) == std::string_view::npos) {
    out.put(key);
  } else {
    write_quoted(out, key);
  }
}

class TomlWriter {
public:
  explicit TomlWriter(Output& out) : out_(out) {}

  /// The path is its dotted key, which is empty for the whole document.
  void write_table(const Value& table, const std::string& path, std::size_t depth) {
    check_depth(depth);
    const std::size_t assigned = assigned_count(table);
    for_each_part(table, [&](std::size_t position, const Value& field) {
      const std::string_view key = table.keys()[position].as_text();
      if (position < assigned) {
        write_assignment(key, field, depth + 1);
        out_.put('\n');
        has_written_ = true;
        return;
      }
      Output inner_path;
      inner_path.put(path.empty() ? path : path + '.');
      write_toml_key(inner_path, key);
      write_sections(field, std::move(inner_path).take(), depth + 1);
    });
  }

private:
  void write_sections(const Value& field, const std::string& path, std::size_t depth) {
    if (!is_table(field)) {
      for_each_part(field, [&](std::size_t, const Value& table) {
        write_header("[[" + path + "]]\n");
        write_table(table, path, depth + 1);
      });
      return;
    }
    // The headers of a table's parts imply its own.
    if (field.values().empty() || assigned_count(field) != 0) {
      write_header("[" + path + "]\n");
    }
    write_table(field, path, depth);
  }

  void write_header(std::string_view header) {
    if (std::exchange(has_written_, true)) {
      out_.put('\n');
    }
    out_.put(header);
  }

  void write_assignment(std::string_view key, const Value& value, std::size_t depth) {
    write_toml_key(out_, key);
    out_.put(" = ");
    write_inline(value, depth);
  }

  void write_inline(const Value& value, std::size_t depth) {
    if (value.is_unit()) {
      throw Unencodable{.found = value,
                        .reason = "which TOML cannot hold",
                        .hint = "leave the field out with `without`, or give it a value with `??`"};
    }
    if (is_number(value)) {
      out_.put(toml_number(value));
    } else if (value.is(ValueKind::string) && !is_verbatim(value)) {
      write_quoted(out_, value.as_text());
    } else if (value.is(ValueKind::string) || value.is(ValueKind::boolean)) {
      out_.put_scalar(value);
    } else if (value.is(ValueKind::list) || is_table(value)) {
      write_inline_container(value, depth);
    } else {
      write_inline(plain_form(value), depth);
    }
  }

  void write_inline_container(const Value& container, std::size_t depth) {
    check_depth(depth);
    const bool is_spaced = is_table(container) && !container.values().empty();
    out_.put(is_table(container) ? '{' : '[');
    out_.put_spaces(is_spaced ? 1 : 0);
    for_each_part(container, [&](std::size_t position, const Value& part) {
      out_.put(position == 0 ? "" : ", ");
      if (is_table(container)) {
        write_assignment(container.keys()[position].as_text(), part, depth + 1);
      } else {
        write_inline(part, depth + 1);
      }
    });
    out_.put_spaces(is_spaced ? 1 : 0);
    out_.put(is_table(container) ? '}' : ']');
  }

  Output& out_;
  bool has_written_ = false;
};

} // namespace

void write_toml(Output& out, const Value& record) {
  TomlWriter(out).write_table(record, "", 0);
}

} // namespace leat::codec
