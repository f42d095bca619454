#include "cli/site_schema.hpp"

#include "value/list.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

namespace leat::cli {
namespace {

using program::Need;
using program::ShapeId;

/// A part that lies deeper goes under `$defs`, which keeps the document and this walk shallow.
constexpr int deepest_inline_schema = 32;

Value schema_of_type(std::string_view type) {
  return make_record({{"type", Value::string(type)}});
}

Value variable_schema(types::Kind kind) {
  using enum types::Head;
  const std::array<std::pair<bool, std::string_view>, 6> json_types{{
      {kind.admits(unit), "null"},
      {kind.admits(boolean), "boolean"},
      {kind.admits(integer) || kind.admits(floating), kind.admits(floating) ? "number" : "integer"},
      {kind.admits(string), "string"},
      {kind.admits(list), "array"},
      {kind.admits(map) || kind.admits(record), "object"},
  }};
  std::vector<Value> names;
  for (const auto& [admitted, name] : json_types) {
    if (admitted) {
      names.push_back(Value::string(name));
    }
  }
  if (names.size() == json_types.size()) {
    return Value::empty_record();
  }
  if (names.empty()) {
    return make_record({{"not", Value::empty_record()}});
  }
  return make_record({{"type", names.size() == 1 ? names.front() : make_list(names)}});
}

Value allow_null(Value schema) {
  const Value* type = schema.find("type");
  const Value null = Value::string("null");
  if (type == nullptr) {
    const std::array choices{schema, schema_of_type("null")};
    return schema.keys().empty() ? schema : make_record({{"anyOf", make_list(choices)}});
  }
  Value types = type->is(ValueKind::list) ? *type : make_list({type, 1});
  if (types.items().front().as_text() != "null") {
    push_back(types, null);
    set_field(schema, "type", std::move(types));
  }
  return schema;
}

class SchemaWriter {
public:
  explicit SchemaWriter(const program::Site& site) : site_(site), uses_(site.shapes.size()) {
    for (const program::Shape& shape : site.shapes) {
      if (shape.inner) {
        ++uses_[shape.inner.index];
      }
      for (const program::SiteField& field : shape.fields) {
        if (field.shape) {
          ++uses_[field.shape.index];
        }
      }
    }
  }

  Value run(std::string_view title) {
    Value document =
        make_record({{"$schema", Value::string("https://json-schema.org/draft/2020-12/schema")},
                     {"title", Value::string(title)}});
    const Value root = describe(site_.root, 0);
    for (std::size_t place = 0; place < root.keys().size(); ++place) {
      set_field(document, root.keys()[place], root.values()[place]);
    }
    Value definitions = Value::empty_record();
    for (std::size_t next = 0; next < named_.size(); ++next) {
      set_field(definitions, name_of(next), describe(named_[next], 0));
    }
    if (!named_.empty()) {
      set_field(document, "$defs", std::move(definitions));
    }
    return document;
  }

private:
  static std::string name_of(std::size_t number) { return fmt::format("shape{}", number + 1); }

  /// A list or record that is used twice is written once, which also closes every cycle.
  Value refer_to(ShapeId id, int depth) {
    const Need need = site_.shapes[id].need;
    const bool is_container = need == Need::list || need == Need::record || need == Need::map;
    if (id == site_.root) {
      return make_record({{"$ref", Value::string("#")}});
    }
    if (!is_container || (uses_[id.index] == 1 && depth < deepest_inline_schema)) {
      return describe(id, depth + 1);
    }
    const auto [number, is_new] = numbers_.emplace(id, named_.size());
    if (is_new) {
      named_.push_back(id);
    }
    return make_record({{"$ref", Value::string("#/$defs/" + name_of(number->second))}});
  }

  Value describe(ShapeId id, int depth) {
    const program::Shape& shape = site_.shapes[id];
    switch (shape.need) {
    case Need::variable:
      return variable_schema(shape.kind);
    case Need::unit:
      return schema_of_type("null");
    case Need::boolean:
      return schema_of_type("boolean");
    case Need::integer:
      return make_record({{"type", Value::string("integer")},
                          {"minimum", Value::integer(std::numeric_limits<std::int64_t>::min())},
                          {"maximum", Value::integer(std::numeric_limits<std::int64_t>::max())}});
    case Need::floating:
      return schema_of_type("number");
    case Need::string:
      return schema_of_type("string");
    case Need::list:
      return make_record(
          {{"type", Value::string("array")}, {"items", refer_to(shape.inner, depth)}});
    case Need::record:
    case Need::map:
      return describe_object(shape, depth);
    case Need::bytes:
    case Need::variant:
    case Need::block:
    case Need::handle:
    case Need::capability:
      return make_record(
          {{"description", Value::string("The script needs a value that JSON cannot hold.")},
           {"not", Value::empty_record()}});
    }
    std::unreachable();
  }

  Value describe_object(const program::Shape& shape, int depth) {
    // By name, so that moving the script's lines about changes no schema.
    std::vector<program::SiteField> fields = shape.fields;
    std::ranges::sort(fields, {}, &program::SiteField::name);
    Value properties = Value::empty_record();
    Value required = Value::empty_list();
    for (const program::SiteField& field : fields) {
      const Value schema = refer_to(field.shape, depth);
      set_field(properties, field.name, field.nullable ? allow_null(schema) : schema);
      if (!field.optional) {
        push_back(required, Value::string(field.name));
      }
    }
    Value schema = schema_of_type("object");
    if (!fields.empty()) {
      set_field(schema, "properties", std::move(properties));
    }
    if (!required.items().empty()) {
      set_field(schema, "required", std::move(required));
    }
    const Value others = shape.inner ? refer_to(shape.inner, depth) : Value::boolean(false);
    if (!shape.inner || !others.keys().empty()) {
      set_field(schema, "additionalProperties", others);
    }
    return schema;
  }

  const program::Site& site_;
  std::vector<std::uint32_t> uses_;
  /// The shapes that go under `$defs`, in order, and each one's place there.
  std::vector<ShapeId> named_;
  std::map<ShapeId, std::size_t> numbers_;
};

} // namespace

Value site_schema(const program::Site& site, std::string_view title) {
  return SchemaWriter(site).run(title);
}

} // namespace leat::cli
