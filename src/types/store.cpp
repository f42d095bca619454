#include "types/store.hpp"

#include <algorithm>
#include <ranges>

namespace leat::types {
namespace {

constexpr std::size_t most_cells = 8'000'000;

/// This many fields of a row are searched, and the rest are indexed.
constexpr std::size_t searched_fields = 32;

} // namespace

std::size_t part_count(Form form) {
  switch (form) {
  case Form::function:
    return 4;
  case Form::thunk:
  case Form::field:
    return 3;
  case Form::list:
  case Form::record:
  case Form::variant:
  case Form::handle:
  case Form::map_tail:
    return 1;
  case Form::variable:
  case Form::unit:
  case Form::boolean:
  case Form::integer:
  case Form::floating:
  case Form::string:
  case Form::bytes:
  case Form::capability:
  case Form::closed_tail:
  case Form::present:
  case Form::absent:
  case Form::mode_none:
  case Form::mode_bytes:
    return 0;
  }
  std::unreachable();
}

const RowField* Row::find(std::string_view label) const {
  const auto found = std::ranges::find(fields, label, &RowField::label);
  return found == fields.end() ? nullptr : &*found;
}

Type Store::add(const Cell& cell) {
  if (cells_.size() >= most_cells) {
    throw TooLarge();
  }
  return cells_.add(cell);
}

Type Store::variable(Level level, Kind kind, Origin origin) {
  return add({.imposed = true, .kind = kind, .level = level, .origin = origin});
}

Type Store::make(Form form, std::initializer_list<Type> parts, Origin origin,
                 std::string_view label) {
  Cell cell{.form = form, .origin = origin, .label = label};
  std::ranges::copy(parts, cell.parts.begin());
  for (const Type part : parts) {
    cell.level = std::max(cell.level, (*this)[part].level);
  }
  return add(cell);
}

Type Store::extend(std::span<const RowField> fields, Type tail) {
  for (const RowField& field : std::views::reverse(fields)) {
    tail = make(Form::field, {field.presence, field.type, tail}, field.origin, field.label);
  }
  return tail;
}

Type Store::find(Type type) {
  Type root = type;
  while (cells_[root].link) {
    root = cells_[root].link;
  }
  while (type != root && cells_[type].link != root) {
    type = std::exchange(change(type).link, root);
  }
  return root;
}

RowField Store::field_at(Type row) {
  const Cell& field = (*this)[row];
  return {field.label, field.parts[0], field.parts[1], field.origin};
}

Row Store::row(Type type) {
  Row row{.tail = part(type, 0)};
  for (; form(row.tail) == Form::field; row.tail = inner(row.tail)) {
    row.fields.push_back(field_at(row.tail));
  }
  return row;
}

const Store::RowIndex& Store::index_from(Type field) {
  RowIndex& index = row_indexes_[field.index];
  index.end = find(index.end ? index.end : field);
  for (; form(index.end) == Form::field; index.end = inner(index.end)) {
    index.fields.emplace(cells_[index.end].label, index.end);
  }
  return index;
}

Row Store::row_among(Type type, std::span<const RowField> wanted) {
  Row row{.tail = part(type, 0)};
  for (std::size_t count = 0; count < searched_fields && form(row.tail) == Form::field; ++count) {
    if (std::ranges::find(wanted, cells_[row.tail].label, &RowField::label) != wanted.end()) {
      row.fields.push_back(field_at(row.tail));
    }
    row.tail = inner(row.tail);
  }
  if (form(row.tail) == Form::field) {
    const RowIndex& index = index_from(row.tail);
    for (const RowField& field : wanted) {
      if (const auto found = index.fields.find(field.label); found != index.fields.end()) {
        row.fields.push_back(field_at(found->second));
      }
    }
    row.tail = index.end;
  }
  return row;
}

Type Store::map_element(Type type) {
  if (form(type) != Form::record) {
    return {};
  }
  const Row flat = row(type);
  if (form(flat.tail) != Form::map_tail) {
    return {};
  }
  const Type element = inner(flat.tail);
  const auto is_element = [&](const RowField& field) { return same(field.type, element); };
  return std::ranges::all_of(flat.fields, is_element) ? element : Type{};
}

bool Store::same(Type left, Type right) {
  const Cell& one = (*this)[left];
  const Cell& other = (*this)[right];
  if (one.form == Form::variable || part_count(one.form) > 0) {
    return &one == &other;
  }
  return one.form == other.form && one.label == other.label;
}

Cell& Store::change(Type type) {
  if (recording_) {
    trail_.emplace_back(type, cells_[type]);
  }
  return cells_[type];
}

void Store::lower(Type type, Level level) {
  if ((*this)[type].level <= level) {
    return;
  }
  std::vector<Type> waiting{type};
  while (!waiting.empty()) {
    const Type next = find(waiting.back());
    waiting.pop_back();
    if (cells_[next].level > level) {
      Cell& cell = change(next);
      cell.level = level;
      waiting.insert(waiting.end(), cell.parts.begin(), cell.parts.begin() + part_count(cell.form));
    }
  }
}

void Store::begin() {
  trail_.clear();
  recording_ = true;
}

void Store::commit() {
  recording_ = false;
}

void Store::undo() {
  for (const auto& [type, cell] : std::views::reverse(trail_)) {
    cells_[type] = cell;
  }
  row_indexes_.clear();
  recording_ = false;
}

void Store::clear() {
  cells_.items.clear();
  row_indexes_.clear();
  recording_ = false;
}

} // namespace leat::types
