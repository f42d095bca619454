// The mutable graph in which types are solved: union-find over cells, with an undo trail.
#pragma once

#include "base/id.hpp"
#include "types/kind.hpp"
#include "types/scheme.hpp"

#include <array>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace leat::types {

using Type = Id<struct TypeTag>;

/// Where a type came from. Only the store's owner knows what the number means.
using Origin = Id<struct OriginTag>;

/// How many `let`s deep a variable was made. A `let` generalises what lies deeper than itself.
using Level = std::uint32_t;

/// No `let` generalises a variable of this level.
inline constexpr Level weak_level = 0;

/// Thrown when a type passes a limit on size or depth.
struct TooLarge : std::exception {};

struct Cell {
  Form form = Form::variable;
  /// Whether the origin is a use that asks for the type, rather than a value that has it.
  bool imposed = false;
  /// A row's tail that no other type holds, so that nothing needs to learn what it stands for.
  bool unshared = false;
  /// What a variable may stand for, or the marks that a structure already carries throughout.
  Kind kind;
  /// For a structure, no variable inside is deeper than this.
  Level level = weak_level;
  Type link;
  Origin origin;
  std::string_view label;
  std::array<Type, 4> parts;
};

std::size_t part_count(Form form);

struct RowField {
  std::string_view label;
  Type presence;
  Type type;
  Origin origin;
};

/// A row, flattened. The tail is a variable, a `closed_tail` or a `map_tail`.
struct Row {
  std::vector<RowField> fields;
  Type tail;

  const RowField* find(std::string_view label) const;
};

class Store {
public:
  Type add(const Cell& cell);
  Type variable(Level level, Kind kind = {}, Origin origin = {});
  Type make(Form form, std::initializer_list<Type> parts = {}, Origin origin = {},
            std::string_view label = {});

  /// The fields, in front of another row.
  Type extend(std::span<const RowField> fields, Type tail);

  /// The cell that stands for all that were made equal to this one.
  Type find(Type type);

  /// The reference lasts until the next cell is added.
  const Cell& operator[](Type type) { return cells_[find(type)]; }

  Form form(Type type) { return (*this)[type].form; }

  bool is_variable(Type type) { return form(type) == Form::variable; }

  bool is_weak(Type type) { return is_variable(type) && (*this)[type].level == weak_level; }

  Type part(Type type, std::size_t position) { return find((*this)[type].parts.at(position)); }

  /// The last part: a block's result, a list's element.
  Type inner(Type type) { return part(type, part_count(form(type)) - 1); }

  /// The first field of a row.
  RowField field_at(Type row);

  /// The row of a record or a variant.
  Row row(Type type);

  /// The same, with only the fields that have these fields' labels. However wide the row, asking
  /// again costs only what it has gained since.
  Row row_among(Type type, std::span<const RowField> wanted);

  /// The type of every key, if this is known to be a map.
  Type map_element(Type type);

  /// Whether two types are already one, without unifying them.
  bool same(Type left, Type right);

  /// Gives write access to exactly this cell, remembering it for `undo`.
  Cell& change(Type type);

  /// Keeps the type's variables from being generalised below `level`.
  void lower(Type type, Level level);

  /// Between `begin` and `commit` or `undo`, changes are recorded. Added cells always stay.
  void begin();
  void commit();
  void undo();

  std::size_t size() const { return cells_.size(); }

  void clear();

private:
  /// The cells of a row's fields, as far as `end`, from where the row may have grown.
  struct RowIndex {
    std::unordered_map<std::string_view, Type> fields;
    Type end;
  };

  const RowIndex& index_from(Type field);

  Table<Type, Cell> cells_;
  /// By the field that each starts at.
  std::unordered_map<std::uint32_t, RowIndex> row_indexes_;
  std::vector<std::pair<Type, Cell>> trail_;
  bool recording_ = false;
};

} // namespace leat::types
