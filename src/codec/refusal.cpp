#include "codec/refusal.hpp"

#include "base/text.hpp"
#include "value/number.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

using program::Need;
using program::Shape;

/// The parts of a refusal's report.
struct Wording {
  /// What is at the pointer: "is missing".
  std::string found;
  /// What the use does: "reads it".
  std::string use;
  std::string label;
  std::string hint;
};

constexpr std::string_view union_hint =
    "if the data has several shapes here, tell them apart first and `admit` the value again for "
    "each";

/// A record is closed where it meets a literal, which is most often one of defaults.
constexpr std::string_view defaults_hint = "; `[...$defaults, ...$given]` lays data over defaults";

std::string needed(const Shape& shape) {
  switch (shape.need) {
  case Need::variable:
    return types::describe(shape.kind);
  case Need::unit:
    return "null";
  case Need::boolean:
    return "a Bool";
  case Need::integer:
    return "an Int";
  case Need::floating:
    return "a Float";
  case Need::string:
    return "a String";
  case Need::bytes:
    return "Bytes";
  case Need::list:
    return "a list";
  case Need::record:
    return "a record";
  case Need::map:
    return "a map";
  case Need::variant:
    return "a variant";
  case Need::block:
    return "a block";
  case Need::handle:
    return "a handle";
  case Need::capability:
    return "a capability";
  }
  std::unreachable();
}

bool needs_number(const Shape& shape) {
  if (shape.need == Need::variable) {
    return shape.kind.admits(types::Head::integer) && !shape.kind.admits(types::Head::string);
  }
  return shape.need == Need::integer || shape.need == Need::floating;
}

/// The usual cause is `from-json | { |document| … }`.
std::string record_for_list_hint(const Value& record) {
  std::string hint = "a block after `|` runs once for each element of a list; to use the whole "
                     "value, bind it with `let`";
  const auto is_list = [](const Value& value) { return value.is(ValueKind::list); };
  const auto list = std::ranges::find_if(record.values(), is_list);
  if (list == record.values().end()) {
    return "`values` or `entries` makes a list of it, and `[...[:], ...$a, ...$b]` merges two; " +
           hint;
  }
  const Value& key = record.keys()[static_cast<std::size_t>(list - record.values().begin())];
  return fmt::format("its `{}` is a list; {}", excerpt(key.as_text()), hint);
}

std::string mismatch_hint(const Value& found, const Shape& shape) {
  if (shape.need == Need::variant) {
    return "a decoder makes no variant: read the tag as text, with `case $tag [name: { … }, _: { … "
           "}]`";
  }
  if (found.is_unit()) {
    return "`?? default` after a field's name accepts null; for an element or a computed key, "
           "write `admit $x ? default`";
  }
  if (shape.need == Need::unit) {
    return "`$r[name]?` tells a field that is null, `none, from one that is not, `some";
  }
  if (shape.need == Need::block && found.is(ValueKind::boolean)) {
    return "`!` runs a block; `not` gives the other Bool";
  }
  if (shape.need == Need::variable && found.is(ValueKind::record) &&
      shape.kind == types::scalar_kind) {
    return "read one field, as $r[name] (not $r.name), or the whole as JSON, with !{str $r}";
  }
  if (found.is(ValueKind::floating) && !std::isfinite(found.as_float())) {
    return "no Float holds this number; it can only be shown or passed through";
  }
  if (found.is(ValueKind::wide_integer) && shape.need == Need::integer) {
    return "it does not fit in 64 bits; `str` gives its exact digits, and `float` the nearest "
           "Float";
  }
  if (is_number(found) && needs_number(shape)) {
    return "a door never converts between Int and Float; `float` at the use accepts both";
  }
  if (found.is(ValueKind::string) && needs_number(shape)) {
    return "a door never converts; `int` or `float` at the use reads a number from text";
  }
  if (shape.need == Need::string && (is_number(found) || found.is(ValueKind::boolean))) {
    return "a door never converts; `str` at the use gives any value's text";
  }
  if (shape.need == Need::list && found.is(ValueKind::record)) {
    return record_for_list_hint(found);
  }
  if (shape.need == Need::record && found.is(ValueKind::list)) {
    return "index the list, as in `[0]`, or go over it with `for` or `map`";
  }
  return std::string(union_hint);
}

/// At most a line's worth of names.
std::string name_list(const std::ranges::sized_range auto& names, std::string_view prefix = {}) {
  constexpr std::size_t most_names = 12;
  std::string list;
  for (const std::string_view name : std::views::take(names, most_names)) {
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", prefix, excerpt(name, 30));
  }
  if (names.size() > most_names) {
    list += fmt::format(" and {} more", names.size() - most_names);
  }
  return list;
}

std::vector<std::string_view> field_names(const Shape& shape) {
  std::vector<std::string_view> names;
  names.reserve(shape.fields.size());
  for (const program::SiteField& field : shape.fields) {
    names.emplace_back(field.name);
  }
  return names;
}

std::string missing_field_hint(const Refusal& refusal) {
  return suggest_key(refusal.found, refusal.field)
             .value_or(fmt::format("the record has {}.", describe_keys(refusal.found))) +
         " If the field may be absent, read it with `?? default`; if only some shapes have it, "
         "`admit` the value again where it is read";
}

Wording word_refusal(const Refusal& refusal, const Shape& shape) {
  const std::string found = "is " + describe_value(refusal.found);
  switch (refusal.fault) {
  case Fault::mismatch:
    return {.found = found,
            .use = "uses it as " + needed(shape),
            .label = "used as " + needed(shape),
            .hint = mismatch_hint(refusal.found, shape)};
  case Fault::missing_field:
    return {.found = "is missing",
            .use = "reads it",
            .label = "read here",
            .hint = missing_field_hint(refusal) + std::string(shape.inner ? "" : defaults_hint)};
  case Fault::extra_field:
    return {.found = "is an extra field",
            .use = shape.fields.empty()
                       ? "uses the record as one with no fields"
                       : "uses the record as one with only " + name_list(field_names(shape)),
            .label = "exactly these fields",
            .hint = "a door drops nothing: build a new record from the fields that you need, or "
                    "add this field to the other record" +
                    std::string(defaults_hint)};
  case Fault::unknown_tag:
    return {.found = found,
            .use = "knows only " + name_list(field_names(shape), "`"),
            .label = "used here",
            .hint = "add an arm for this tag, or a `_:` arm"};
  case Fault::unordered:
    return {.found = found,
            .use = is_number(refusal.found) ? "orders it with earlier values that are text"
                                            : "orders it with earlier values that are numbers",
            .label = "ordered here",
            .hint = "ordering, `int` and `float` take all numbers or all text; for both, write "
                    "`float !{str $x}`"};
  case Fault::not_data:
    return {.found = found,
            .use = "can only be given data there",
            .label = "used here",
            .hint = "only `use` lets in a block, a handle or a capability"};
  }
  std::unreachable();
}

bool is_map_value(const program::Site& site, program::ShapeId shape) {
  return std::ranges::any_of(site.shapes, [&](const Shape& outer) {
    return outer.need == Need::map && outer.inner == shape;
  });
}

std::string describe_number(const Value& number) {
  const std::string text = excerpt(scalar_text(number), 40);
  if (number.is(ValueKind::integer)) {
    return "the Int " + text;
  }
  if (number.is(ValueKind::wide_integer)) {
    return "the wide integer " + text;
  }
  return (std::isfinite(number.as_float()) ? "the Float " : "the non-finite number ") + text;
}

} // namespace

void extend_pointer(std::string& pointer, std::string_view token) {
  pointer += '/';
  for (const char character : token) {
    if (character == '~') {
      pointer += "~0";
    } else if (character == '/') {
      pointer += "~1";
    } else {
      pointer += character;
    }
  }
}

std::string describe_pointer(std::string_view pointer) {
  constexpr std::size_t longest = 200;
  if (pointer.empty()) {
    return "the value";
  }
  if (pointer.size() <= longest) {
    return escape_controls(pointer);
  }
  const std::string_view last_step = pointer.substr(pointer.rfind('/'));
  return excerpt(pointer, longest / 2) + (last_step.size() < longest / 2 ? excerpt(last_step) : "");
}

std::string describe_value(const Value& value) {
  switch (value.kind()) {
  case ValueKind::unit:
    return "null";
  case ValueKind::boolean:
    return scalar_text(value);
  case ValueKind::integer:
  case ValueKind::floating:
  case ValueKind::wide_integer:
    return describe_number(value);
  case ValueKind::string:
    return fmt::format("the text \"{}\"", excerpt(value.as_text(), 40));
  case ValueKind::bytes:
    return "Bytes";
  case ValueKind::list:
    return "a list";
  case ValueKind::record:
    return "a record";
  case ValueKind::variant:
    return "the variant `" + excerpt(value.variant_tag().as_text(), 40);
  case ValueKind::closure:
  case ValueKind::partial:
    return "a block";
  case ValueKind::capability:
    return "a capability";
  case ValueKind::handle:
    return "a handle";
  }
  std::unreachable();
}

std::string describe_keys(const Value& record) {
  const auto names = std::views::transform(record.keys(), &Value::as_text);
  if (names.empty()) {
    return "no keys";
  }
  return (names.size() == 1 ? "only the key " : "the keys ") + name_list(names);
}

std::optional<std::string> suggest_key(const Value& record, std::string_view key) {
  if (const std::optional<std::string_view> near = nearest_key(record, key)) {
    return fmt::format("did you mean `{}`?", excerpt(*near));
  }
  return std::nullopt;
}

Failure refusal_failure(const Door& door, const Refusal& refusal, std::string_view origin) {
  const Shape& shape = door.site.shapes[refusal.shape];
  Wording wording = word_refusal(refusal, shape);
  if (refusal.fault == Fault::mismatch && is_map_value(door.site, refusal.shape)) {
    wording.hint += ". Its object is used as a map, whose values all have one type; to read it by "
                    "name too, give `keys`, `entries` or `without` its own `!{admit $x}`";
  }
  std::string pointer = refusal.pointer;
  if (refusal.fault == Fault::missing_field || refusal.fault == Fault::extra_field) {
    extend_pointer(pointer, refusal.field);
  }

  const bool blames_reader =
      !shape.use || (refusal.fault == Fault::missing_field && refusal.reader);
  const program::UseId use = blames_reader ? refusal.reader : shape.use;
  const Location place = use ? door.index.locate(door.index.uses[use]) : Location{};
  std::string user = place.file ? fmt::format("line {}", place.line()) : "the script";
  if (place.file && place.file != door.index.files.begin()->source) {
    user += " of " + place.file->name();
  }

  std::string message = fmt::format("{}: {} {}, but {} {}", door.name, describe_pointer(pointer),
                                    wording.found, user, wording.use);
  if (!origin.empty()) {
    message += fmt::format(" (in {})", origin);
  }
  Failure failure(failures::refused, std::move(message), std::move(wording.hint));
  failure.diagnostic.labels.push_back({.text = "refused here"});
  if (place.file) {
    failure.diagnostic.labels.push_back({.location = place, .text = std::move(wording.label)});
  }
  return failure;
}

} // namespace leat::codec
