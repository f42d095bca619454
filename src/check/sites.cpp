#include "check/sites.hpp"

#include "check/builtin_type.hpp"
#include "check/integrity.hpp"
#include "types/unify.hpp"

#include <array>

namespace leat::check {
namespace {

using program::Shape;
using program::ShapeId;
using program::UseId;
using types::Form;
using types::Type;

/// The forms and needs that match one to one.
constexpr std::array<std::pair<Form, program::Need>, 9> plain_needs{{
    {Form::unit, program::Need::unit},
    {Form::boolean, program::Need::boolean},
    {Form::integer, program::Need::integer},
    {Form::floating, program::Need::floating},
    {Form::string, program::Need::string},
    {Form::bytes, program::Need::bytes},
    {Form::list, program::Need::list},
    {Form::handle, program::Need::handle},
    {Form::capability, program::Need::capability},
}};

constexpr types::Level site_level = 1;

Type read_row_shape(types::Store& store, const program::Site& site, const Shape& shape,
                    const std::vector<Type>& types) {
  std::vector<types::RowField> fields;
  fields.reserve(shape.fields.size());
  for (const program::SiteField& field : shape.fields) {
    fields.push_back({field.name,
                      field.nullable ? store.variable(site_level) : store.make(Form::present),
                      types[field.shape.index]});
  }
  Type tail = store.make(Form::closed_tail);
  if (shape.inner) {
    const Type inner = types[shape.inner.index];
    tail =
        shape.need == program::Need::map || site.shapes[shape.inner].need != program::Need::variable
            ? store.make(Form::map_tail, {inner})
            : store.variable(site_level, site.shapes[shape.inner].kind);
  }
  const Form form = shape.need == program::Need::variant ? Form::variant : Form::record;
  return store.make(form, {store.extend(fields, tail)});
}

Type read_shape(types::Store& store, const program::Site& site, const Shape& shape,
                const std::vector<Type>& types) {
  for (const auto& [form, need] : plain_needs) {
    if (need == shape.need) {
      return shape.inner ? store.make(form, {types[shape.inner.index]})
                         : store.make(form, {}, {}, shape.effect);
    }
  }
  if (shape.need != program::Need::block) {
    return read_row_shape(store, site, shape, types);
  }
  std::vector<Type> parameters;
  if (shape.parameter) {
    parameters.push_back(types[shape.parameter.index]);
  }
  const types::Modes modes{store.variable(site_level), store.variable(site_level)};
  return block_type(store, parameters, modes, types[shape.inner.index]);
}

/// Whether the script itself can make a value of this type that lacks a field that is read.
bool may_be_map(types::Store& store, Type type, Type tail) {
  const types::Cell& end = store[tail];
  const bool is_generic = end.form == Form::variable && !store.is_weak(tail);
  return store.form(type) == Form::record && !end.kind.never_required &&
         (end.form == Form::map_tail || is_generic || end.kind.never_closed);
}

} // namespace

program::Site SiteWriter::write(Type root, program::Place call, SiteOptions options) {
  site_ = {};
  options_ = options;
  written_.clear();
  site_.root = reserve(root, index_.uses.add(call));
  while (!unwritten_.empty()) {
    const Unwritten next = unwritten_.back();
    unwritten_.pop_back();
    Shape shape = shape_of(next.type, use_at(solver_.store()[next.type].origin, next.inherited));
    site_.shapes[next.shape] = std::move(shape);
  }
  return std::move(site_);
}

ShapeId SiteWriter::reserve(Type type, UseId inherited) {
  const auto [entry, is_new] = written_.try_emplace(solver_.store().find(type).index);
  if (is_new) {
    entry->second = site_.shapes.add({});
    unwritten_.push_back({entry->second, type, inherited});
  }
  return entry->second;
}

UseId SiteWriter::use_at(types::Origin origin, UseId otherwise) {
  const program::Place place = solver_.use_of(origin);
  return place.file ? index_.uses.add(place) : otherwise;
}

Shape SiteWriter::shape_of(Type type, UseId use) {
  types::Store& store = solver_.store();
  const types::Cell cell = store[type];
  for (const auto& [form, need] : plain_needs) {
    if (form == cell.form) {
      return {.need = need,
              .inner = types::part_count(form) == 0 ? ShapeId{} : reserve(store.inner(type), use),
              .effect = std::string(cell.label),
              .use = use};
    }
  }
  switch (cell.form) {
  case Form::variable:
    return variable_shape(type, use);
  case Form::record:
  case Form::variant:
    return row_shape(type, use);
  case Form::function:
  case Form::thunk:
    return {.need = program::Need::block,
            .inner = reserve(store.inner(type), use),
            .parameter = cell.form == Form::function ? reserve(cell.parts[0], use) : ShapeId{},
            .use = use};
  default:
    throw IntegrityFailure("a door's type is not a value's");
  }
}

Shape SiteWriter::variable_shape(Type type, UseId use) {
  types::Store& store = solver_.store();
  const types::Kind kind = store[type].kind.of_values();
  const auto next_number = static_cast<std::uint32_t>(variable_numbers_.size());
  return {.need = program::Need::variable,
          .kind = kind,
          .variable =
              variable_numbers_.try_emplace(store.find(type).index, next_number).first->second,
          .fixed_by_first = store.is_weak(type) && kind.heads == types::comparable_kind.heads,
          .unobserved = options_.skips && kind == types::any_kind,
          .use = kind.heads == types::Kind::every_head ? UseId{} : use};
}

Shape SiteWriter::row_shape(Type type, UseId use) {
  types::Store& store = solver_.store();
  const types::Row row = store.row(type);
  const bool is_map = store.form(row.tail) == Form::map_tail;
  const Type further = is_map ? store.inner(row.tail) : row.tail;
  const bool may_lack_fields =
      options_.is_answer ? may_be_map(store, type, row.tail) : store[row.tail].kind.never_closed;
  Shape shape{.need = store.form(type) == Form::variant ? program::Need::variant
                                                        : program::Need::record,
              .use = use};
  for (const types::RowField& field : row.fields) {
    // A key that a map is read by is checked as any other: it may be missing, but not `null`.
    const types::Cell presence = store[field.presence];
    if (presence.form == Form::absent || (is_map && store.same(field.type, further))) {
      continue;
    }
    const UseId reader = use_at(presence.origin ? presence.origin : field.origin, use);
    shape.fields.push_back({.name = std::string(field.label),
                            .shape = reserve(field.type, reader),
                            .optional = presence.form != Form::present || may_lack_fields,
                            .nullable = presence.form != Form::present,
                            .use = reader});
  }
  if (store.form(row.tail) != Form::closed_tail) {
    shape.inner = reserve(further, use);
  }
  if (is_map && shape.fields.empty()) {
    shape.need = program::Need::map;
  }
  return shape;
}

std::vector<Type> read_site(types::Store& store, const program::Site& site) {
  std::vector<Type> types;
  types.reserve(site.shapes.size());
  for (const Shape& shape : site.shapes) {
    types.push_back(store.variable(site_level, shape.kind));
  }
  for (std::size_t at = 0; at < types.size(); ++at) {
    const Shape& shape = site.shapes[ShapeId(at)];
    if (shape.need != program::Need::variable) {
      std::ignore = types::unify(store, read_shape(store, site, shape, types), types[at], {});
    }
  }
  return types;
}

} // namespace leat::check
