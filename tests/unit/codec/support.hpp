// Sources, sites and outcomes for the codecs' property tests and fuzz targets.
#pragma once

#include "codec/admission.hpp"
#include "codec/csv/reader.hpp"
#include "codec/json/reader.hpp"
#include "codec/json_writer.hpp"
#include "value/list.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>

namespace leat::codec::test {

inline constexpr Origin origin{.decoder = "decode", .input = "input"};
inline constexpr std::size_t whole = SIZE_MAX;

/// Gives a text in pieces of at most one size.
class PieceSource final : public Source {
public:
  explicit PieceSource(std::string_view text, std::size_t piece = whole)
      : text_(text), piece_(piece) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count = text_.copy(into.data(), std::min(into.size(), piece_));
    text_.remove_prefix(count);
    return count;
  }

  bool is_ready() override { return !text_.empty(); }

private:
  std::string_view text_;
  std::size_t piece_;
};

class Dice {
public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string one_of(std::initializer_list<std::string_view> texts) {
    return std::string(texts.begin()[below(texts.size())]);
  }

private:
  std::mt19937 random_;
};

/// A site with all that a door needs around it. It starts as one that admits any data.
struct TestDoor {
  program::Site site{.shapes = {{{.kind = types::data_kind}}}, .root = program::ShapeId(0)};
  program::SourceIndex index;
  Fixings fixings;

  Door door() {
    return {.name = "decode", .site = site, .index = index, .unit = 1, .fixings = fixings};
  }

  program::ShapeId set_root(program::Shape shape) {
    return site.root = site.shapes.add(std::move(shape));
  }
};

/// Its shapes may form cycles, and its fields are among `a`, `b` and `c`.
inline program::Site random_site(Dice& dice) {
  using enum program::Need;
  constexpr std::size_t shape_count = 7;
  const auto any_shape = [&] { return program::ShapeId(dice.below(shape_count)); };
  program::Site site{.root = program::ShapeId(0)};
  for (std::uint32_t index = 0; index < shape_count; ++index) {
    const program::Need needs[] = {record, record,  list,     map,      variable, variable,
                                   string, integer, floating, variable, boolean,  unit};
    program::Shape shape{.need = needs[dice.below(index < 2 ? 4 : std::size(needs))]};
    if (shape.need == variable) {
      const types::Kind kinds[] = {types::any_kind,    types::any_kind,        types::data_kind,
                                   types::scalar_kind, types::comparable_kind, types::number_kind};
      shape.kind = kinds[dice.below(std::size(kinds))];
      shape.variable = index;
      shape.unobserved = shape.kind == types::any_kind;
      shape.fixed_by_first = shape.kind == types::comparable_kind;
    } else if (shape.need == list || shape.need == map ||
               (shape.need == record && dice.below(5) != 0)) {
      shape.inner = any_shape();
    }
    for (const char* name : {"a", "b", "c"}) {
      if ((shape.need == record || shape.need == map) && dice.below(2) == 0) {
        shape.fields.push_back({.name = name,
                                .shape = any_shape(),
                                .optional = dice.below(2) == 0,
                                .nullable = dice.below(2) == 0});
      }
    }
    site.shapes.add(std::move(shape));
  }
  return site;
}

/// The value's JSON, or the failure's code and message up to any excerpt of the input, whose length
/// depends on where the input was cut.
inline std::string outcome_of(const std::function<Value()>& decode) {
  try {
    return json_text(decode(), {.shown = true});
  } catch (const Failure& failure) {
    const std::string& message = failure.diagnostic.message;
    return failure.diagnostic.code + " " + message.substr(0, message.find('`'));
  }
}

inline Value decode_json(std::string_view text, TestDoor& door, std::size_t piece = whole) {
  PieceSource source(text, piece);
  return read_json(source, origin, door.door());
}

inline Value decode_any_json(std::string_view text, std::size_t piece = whole) {
  TestDoor anything;
  return decode_json(text, anything, piece);
}

inline Value decode_csv(std::string_view text, std::size_t piece = whole) {
  PieceSource source(text, piece);
  Value rows = Value::empty_list();
  read_csv(source, origin, {}, [&](Record& row) { push_back(rows, std::move(row.value)); });
  return rows;
}

/// The verdicts of admitting a document while it is parsed, and of admitting it afterwards. The
/// first also admits its result again, which may have lost only what the site cannot observe.
inline std::pair<std::string, std::string> both_verdicts(const program::Site& site,
                                                         std::string_view text) {
  TestDoor during{.site = site};
  TestDoor after{.site = site};
  const auto admit_during = [&] {
    const Value value = decode_json(text, during);
    try {
      admit(during.door(), value);
    } catch (const Failure&) {
      return Value::string("let in a value that does not fit");
    }
    return Value();
  };
  const auto admit_after = [&] {
    admit(after.door(), decode_any_json(text));
    return Value();
  };
  return {outcome_of(admit_during), outcome_of(admit_after)};
}

} // namespace leat::codec::test
