#include "codec/toml/reader.hpp"

#include "base/text.hpp"
#include "codec/admission.hpp"
#include "codec/limits.hpp"
#include "codec/toml/library.hpp"
#include "codec/toml/nesting.hpp"
#include "value/list.hpp"
#include "value/number.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

/// Turns the library's tree into a value, with what the tree has lost taken from the text.
class TomlConverter {
public:
  TomlConverter(std::string_view text, const Origin& origin) : text_(text), origin_(origin) {
    for (std::size_t end = text.find('\n'); end != std::string_view::npos;
         end = text.find('\n', end + 1)) {
      line_starts_.push_back(end + 1);
    }
  }

  Value convert(const toml::node& node, std::size_t depth) {
    if (!node.is_value() && depth >= deepest_nesting) {
      throw origin_.too_deep(node.source().begin.line, node.source().begin.column);
    }
    if (const toml::table* table = node.as_table()) {
      return convert_table(*table, depth);
    }
    if (const toml::array* array = node.as_array()) {
      Value list = reserved_list(array->size());
      for (const toml::node& item : *array) {
        push_back(list, convert(item, depth + 1));
      }
      return list;
    }
    if (const auto* text = node.as_string()) {
      return Value::string(text->get());
    }
    if (const auto* truth = node.as_boolean()) {
      return Value::boolean(truth->get());
    }
    if (const auto* integer = node.as_integer()) {
      return spelled_integer(integer->get(), spelling(node));
    }
    if (const auto* floating = node.as_floating_point()) {
      return spelled_float(floating->get(), spelling(node));
    }
    return verbatim_string(spelling(node));
  }

private:
  Value convert_table(const toml::table& table, std::size_t depth) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, node] : table) {
      entries.emplace_back(&key, &node);
    }
    std::ranges::sort(entries, [](const auto& left, const auto& right) {
      return left.first->source().begin < right.first->source().begin;
    });
    Value record = Value::empty_record();
    for (const auto& [key, node] : entries) {
      set_field(record, key->str(), convert(*node, depth + 1));
    }
    return record;
  }

  /// Of a number, a date or a time. It goes on to the next delimiter, and may hold one space.
  std::string_view spelling(const toml::node& node) {
    std::string_view rest = text_.substr(offset_of(node.source().begin));
    rest = rest.substr(0, rest.find_first_of(",]}#\r\n"));
    return rest.substr(0, rest.find_last_not_of(" \t") + 1);
  }

  /// Columns count characters. Moving from the last place keeps a long line from being recounted.
  std::size_t offset_of(const toml::source_position& place) {
    if (place.line != last_place_.line) {
      last_place_ = {.line = place.line, .column = 1};
      last_offset_ = line_starts_.at(place.line - 1);
    }
    while (last_place_.column < place.column) {
      last_place_.column += starts_character(text_.at(++last_offset_)) ? 1 : 0;
    }
    while (last_place_.column > place.column) {
      last_place_.column -= starts_character(text_.at(--last_offset_)) ? 1 : 0;
    }
    return last_offset_;
  }

  std::string_view text_;
  Origin origin_;
  std::vector<std::size_t> line_starts_{0};
  toml::source_position last_place_{};
  std::size_t last_offset_ = 0;
};

toml::table parse_toml(std::string_view text, const Origin& origin) {
  if (const std::optional<std::size_t> offset = find_deep_toml_key(text)) {
    TextPosition position;
    position.advance(text.substr(0, *offset));
    throw origin.too_deep(position.line, position.column);
  }
  // The library would skip a second byte-order mark, and count columns from after it.
  if (text.starts_with(byte_order_mark)) {
    throw origin.malformed(1, 1, "the byte-order mark is doubled",
                           "save the file with one or none");
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    std::string_view problem = error.description();
    constexpr std::string_view preamble = "Error ";
    problem.remove_prefix(problem.starts_with(preamble) ? preamble.size() : 0);
    throw origin.malformed(error.source().begin.line, error.source().begin.column,
                           excerpt(problem, 160),
                           hint_for_line(text, error.source().begin.line,
                                         "in TOML, text stands in quotes, each key is set only "
                                         "once, and a line ends in LF or CRLF"));
  }
}

} // namespace

Value read_toml(Source& source, const Origin& origin, const Door& door) {
  const std::string text = TextSource(source, origin).read_all();
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw origin.no_document();
  }
  return admit(door, TomlConverter(text, origin).convert(parse_toml(text, origin), 0));
}

} // namespace leat::codec
