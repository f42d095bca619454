#include "codec/json/reader.hpp"

#include "codec/admission.hpp"
#include "codec/json/parser.hpp"
#include "codec/json/plan.hpp"
#include "value/list.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <utility>

namespace leat::codec {

namespace {

void parse_json(Source& source, const Origin& origin, const DecodePlan& plan, Documents documents,
                const RecordSink& sink) {
  TextSource text(source, origin);
  read_records(text, *make_json_parser(plan, origin, documents), sink);
}

const Value* part_at(const Value& container, std::string_view token) {
  if (container.is(ValueKind::record)) {
    return container.find(token);
  }
  const std::optional<std::size_t> position = list_position(token);
  if (!container.is(ValueKind::list) || !position || *position >= container.items().size()) {
    return nullptr;
  }
  return &container.items()[*position];
}

Failure missing_step(const Origin& origin, std::string_view pointer, const Value& container,
                     std::string_view token) {
  std::string found = "is " + describe_value(container);
  std::string hint = "only a record or a list has parts";
  if (container.is(ValueKind::record)) {
    found = "has " + describe_keys(container);
    hint = suggest_key(container, token).value_or("a token is a key as it is, with no escapes");
  } else if (container.is(ValueKind::list)) {
    found = fmt::format("is a list of length {}", container.items().size());
    hint = "a token for a list is a position from 0, in plain decimal";
  }
  std::string wanted(pointer);
  extend_pointer(wanted, token);
  return {failures::refused,
          fmt::format("{}: {} is missing: {} {}", origin.decoder, describe_pointer(wanted),
                      describe_pointer(pointer), found),
          std::move(hint)};
}

} // namespace

Value read_json(Source& source, const Origin& origin, const Door& door) {
  return read_json_at(source, origin, door, {});
}

Value read_json_at(Source& source, const Origin& origin, const Door& door,
                   std::span<const Value> path) {
  Admission admission(door);
  const DecodePlan plan(admission, path);
  Record document;
  parse_json(source, origin, plan, Documents::exactly_one,
             [&](Record& record) { document = std::move(record); });

  std::string pointer;
  for (const Value& token : path) {
    const Value* part = part_at(document.value, token.as_text());
    if (part == nullptr) {
      throw missing_step(origin, pointer, document.value, token.as_text());
    }
    document.value = *part;
    extend_pointer(pointer, token.as_text());
  }
  if (document.is_doubtful) {
    admission.require(document.value, pointer);
    admission.commit();
  }
  return std::move(document.value);
}

Value read_json_list(Source& source, const Origin& origin, const Door& door) {
  Admission admission(door);
  DecodePlan plan(admission);
  Value list = Value::empty_list();
  // As in one document, malformed text anywhere is reported before a refusal.
  std::optional<Failure> refused;
  parse_json(source, origin, plan, Documents::any_number, [&](Record& record) {
    if (refused) {
      return;
    }
    if (record.is_doubtful) {
      try {
        admission.require(record.value, fmt::format("/{}", list.items().size()),
                          origin.place(record.line));
      } catch (Failure& failure) {
        refused = std::move(failure);
      }
      plan.learn_fixings(admission);
    }
    push_back(list, std::move(record.value));
  });
  if (refused) {
    throw std::move(*refused);
  }
  admission.commit();
  return list;
}

void read_json_stream(Source& source, const Origin& origin, const Door& door,
                      const RecordSink& sink) {
  Admission admission(door);
  DecodePlan plan(admission);
  parse_json(source, origin, plan, Documents::any_number, [&](Record& record) {
    if (record.is_doubtful) {
      admission.require(record.value, "", origin.place(record.line));
      admission.commit();
      plan.learn_fixings(admission);
    }
    sink(record);
  });
}

} // namespace leat::codec
