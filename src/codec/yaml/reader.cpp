#include "codec/yaml/reader.hpp"

#include "base/text.hpp"
#include "codec/admission.hpp"
#include "codec/limits.hpp"
#include "codec/records.hpp"
#include "codec/yaml/schema.hpp"
#include "value/list.hpp"
#include "value/number.hpp"
#include "value/record.hpp"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

std::string_view yaml_text(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string short_tag(std::string_view tag) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  return tag.starts_with(standard) ? "!!" + excerpt(tag.substr(standard.size())) : excerpt(tag);
}

/// A value, and what it would come to with its aliases written out.
struct YamlNode {
  Value value;
  /// Roughly, in bytes.
  std::size_t size = 0;
  std::size_t height = 0;
  /// Of a scalar: as it was written, which is what it is as a key.
  std::optional<Value> key;
  bool is_merge_key = false;
};

class YamlReader {
public:
  YamlReader(std::string text, const Origin& origin)
      : text_(std::move(text)), origin_(origin),
        alias_budget_(least_alias_budget + (most_alias_growth * text_.size())) {
    if (yaml_parser_initialize(&parser_) == 0) {
      throw std::bad_alloc();
    }
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()),
                                 text_.size());
  }

  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;

  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<Record> read_documents() {
    std::vector<Record> documents;
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) {
        continue;
      }
      anchors_.clear();
      advance();
      if (event_.type != YAML_SCALAR_EVENT || event_.start_mark.index != event_.end_mark.index) {
        const std::size_t line = event_.start_mark.line + 1;
        documents.push_back({.value = read_node(0).value, .line = line});
      }
    }
    return documents;
  }

private:
  static constexpr std::size_t least_alias_budget = std::size_t{32} << 20U;
  static constexpr std::size_t most_alias_growth = 100;
  static constexpr std::size_t node_size = sizeof(Value);

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      throw syntax_failure();
    }
    return event_.type;
  }

  /// Starts at the node's first event, and stops at its last.
  YamlNode read_node(std::size_t depth) {
    if (event_.type == YAML_ALIAS_EVENT) {
      return read_alias(depth);
    }
    const auto& data = event_.data;
    YamlNode node;
    std::string anchor;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = yaml_text(data.scalar.anchor);
      node = read_scalar();
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = yaml_text(data.sequence_start.anchor);
      check_container(yaml_text(data.sequence_start.tag), YAML_SEQ_TAG, depth);
      node = read_sequence(depth);
    } else {
      anchor = yaml_text(data.mapping_start.anchor);
      check_container(yaml_text(data.mapping_start.tag), YAML_MAP_TAG, depth);
      node = read_mapping(depth);
    }
    if (!anchor.empty()) {
      anchors_[anchor] = node;
    }
    return node;
  }

  YamlNode read_alias(std::size_t depth) {
    const std::string_view name = yaml_text(event_.data.alias.anchor);
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      throw malformed(
          event_.start_mark,
          fmt::format("the alias `*{}` has no finished anchor before it", excerpt(name)),
          "an alias must come after the whole of its `&anchor`; quote text that starts "
          "with `*`");
    }
    if (depth + anchor->second.height > deepest_nesting) {
      throw too_deep();
    }
    if (anchor->second.size > alias_budget_) {
      throw Failure(failures::limit,
                    fmt::format("{}: {}: aliases make the data over {} times as large as its text",
                                origin_.decoder, origin_.place(event_.start_mark.line + 1),
                                most_alias_growth),
                    "aliases of aliases grow very fast; no larger expansion is read");
    }
    alias_budget_ -= anchor->second.size;
    return anchor->second;
  }

  YamlNode read_scalar() const {
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = yaml_text(scalar.tag);
    const bool is_plain = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const Value written = Value::string(text);
    YamlNode node{.value = written,
                  .size = node_size + text.size(),
                  .key = written,
                  .is_merge_key = (is_plain && text == "<<") || tag == "tag:yaml.org,2002:merge"};
    if (is_plain) {
      node.value = resolve_yaml_scalar(text).value_or(written);
    } else if (!tag.empty() && tag != "!" && tag != YAML_STR_TAG && tag != YAML_TIMESTAMP_TAG &&
               !node.is_merge_key) {
      node.value = tagged_scalar(tag, text);
    }
    return node;
  }

  Value tagged_scalar(std::string_view tag, std::string_view text) const {
    if (tag != YAML_NULL_TAG && tag != YAML_BOOL_TAG && tag != YAML_INT_TAG &&
        tag != YAML_FLOAT_TAG) {
      throw unknown_tag(tag);
    }
    Value value = resolve_yaml_scalar(text).value_or(Value::string(text));
    if (tag == YAML_FLOAT_TAG && is_number(value)) {
      return value.is(ValueKind::floating) ? value : finite_float(value.as_float());
    }
    if ((tag == YAML_NULL_TAG && value.is_unit()) ||
        (tag == YAML_BOOL_TAG && value.is(ValueKind::boolean)) ||
        (tag == YAML_INT_TAG && is_number(value) && !value.is(ValueKind::floating))) {
      return value;
    }
    throw malformed(
        event_.start_mark,
        fmt::format("`{}` is not what its tag `{}` says", excerpt(text), short_tag(tag)),
        "change the value, or take the tag away");
  }

  void check_container(std::string_view tag, std::string_view usual_tag, std::size_t depth) const {
    if (depth >= deepest_nesting) {
      throw too_deep();
    }
    if (!tag.empty() && tag != "!" && tag != usual_tag) {
      throw unknown_tag(tag);
    }
  }

  YamlNode read_part(YamlNode& container, std::size_t depth) {
    YamlNode part = read_node(depth + 1);
    container.size += part.size;
    container.height = std::max(container.height, part.height + 1);
    return part;
  }

  YamlNode read_sequence(std::size_t depth) {
    YamlNode list{.value = Value::empty_list(), .size = node_size, .height = 1};
    while (advance() != YAML_SEQUENCE_END_EVENT) {
      push_back(list.value, read_part(list, depth).value);
    }
    return list;
  }

  YamlNode read_mapping(std::size_t depth) {
    YamlNode record{.value = Value::empty_record(), .size = node_size, .height = 1};
    while (advance() != YAML_MAPPING_END_EVENT) {
      const yaml_mark_t place = event_.start_mark;
      check_indentation();
      const YamlNode key = read_part(record, depth);
      if (!key.key) {
        throw malformed(place, "this key is a list or a map, but a key must be text",
                        "if it is a template's `{{ … }}`, put it in quotes, or fill it in first");
      }
      advance();
      YamlNode part = read_part(record, depth);
      if (key.is_merge_key) {
        merge(record.value, part.value, place);
      } else {
        set_field(record.value, *key.key, std::move(part.value));
      }
    }
    return record;
  }

  /// To YAML a no-break space is a letter, so a key indented with some would join the wrong map.
  void check_indentation() const {
    if (event_.type == YAML_SCALAR_EVENT && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        yaml_text(event_.data.scalar.value).starts_with("\u00a0")) {
      throw malformed(event_.start_mark, "this key is indented with a no-break space",
                      "indent with plain spaces; if it is part of the key, put the key in quotes");
    }
  }

  /// A key of the record's own wins over a merged one, and an earlier merged one over a later.
  void merge(Value& record, const Value& merged, const yaml_mark_t& place) const {
    const std::span<const Value> sources =
        merged.is(ValueKind::list) ? merged.items() : std::span(&merged, 1);
    for (const Value& source : sources) {
      if (!source.is(ValueKind::record)) {
        throw malformed(place, "`<<` merges a map or a list of maps, not " + describe_value(source),
                        "for a key that is just this text, write '<<' in quotes");
      }
      for (std::size_t position = 0; position < source.keys().size(); ++position) {
        if (record.find(source.keys()[position]) == nullptr) {
          set_field(record, source.keys()[position], source.values()[position]);
        }
      }
    }
  }

  Failure too_deep() const {
    return origin_.too_deep(event_.start_mark.line + 1, event_.start_mark.column + 1);
  }

  Failure unknown_tag(std::string_view tag) const {
    return malformed(event_.start_mark,
                     fmt::format("the tag `{}` is not in YAML's core schema", short_tag(tag)),
                     "no value can keep a tag, and dropping it would change the meaning; quote "
                     "text that starts with `!`");
  }

  Failure syntax_failure() const {
    if (parser_.error == YAML_MEMORY_ERROR) {
      throw std::bad_alloc();
    }
    if (parser_.error == YAML_READER_ERROR) {
      TextPosition position;
      position.advance(std::string_view(text_).substr(0, parser_.problem_offset));
      return origin_.malformed(position.line, position.column, parser_.problem,
                               "write the character as an escape, inside double quotes");
    }
    std::string problem = parser_.problem;
    if (parser_.context != nullptr) {
      problem += fmt::format(" ({} on line {})", parser_.context, parser_.context_mark.line + 1);
    }
    const yaml_mark_t& start =
        parser_.context == nullptr ? parser_.problem_mark : parser_.context_mark;
    // A key that lacks its space is plain text, and the parser stumbles only on the next line.
    const std::string from_line_before = hint_for_line(
        text_, start.line,
        "indent with spaces, not tabs, and quote text that holds `: ` or starts with punctuation");
    return malformed(parser_.problem_mark, problem,
                     hint_for_line(text_, start.line + 1, from_line_before));
  }

  Failure malformed(const yaml_mark_t& place, std::string_view problem, std::string hint) const {
    return origin_.malformed(place.line + 1, place.column + 1, problem, std::move(hint));
  }

  std::string text_;
  Origin origin_;
  std::size_t alias_budget_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, YamlNode, std::less<>> anchors_;
};

std::vector<Record> read_yaml_documents(Source& source, const Origin& origin) {
  return YamlReader(TextSource(source, origin).read_all(), origin).read_documents();
}

} // namespace

Value read_yaml(Source& source, const Origin& origin, const Door& door) {
  const std::vector<Record> documents = read_yaml_documents(source, origin);
  if (documents.empty()) {
    throw origin.no_document();
  }
  if (documents.size() > 1) {
    throw origin.malformed(documents[1].line, 0, "a second document starts here",
                           "`from-yaml-all` gives a list of them all");
  }
  return admit(door, documents.front().value);
}

Value read_yaml_list(Source& source, const Origin& origin, const Door& door) {
  Admission admission(door);
  Value list = Value::empty_list();
  for (Record& document : read_yaml_documents(source, origin)) {
    admission.require(document.value, fmt::format("/{}", list.items().size()),
                      "the document at " + origin.place(document.line));
    push_back(list, std::move(document.value));
  }
  admission.commit();
  return list;
}

} // namespace leat::codec
