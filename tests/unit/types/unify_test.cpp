// Laws of the unifier, on seeded random types that share variables.
#include "types/graph.hpp"
#include "types/modes.hpp"
#include "types/unify.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace leat::types {
namespace {

constexpr Level test_level = 1;

class TypeMaker {
public:
  TypeMaker(Store& store, std::uint32_t seed) : store_(store), random_(seed) {
    for (const Kind kind : {any_kind, any_kind, number_kind, scalar_kind, sized_kind, data_kind}) {
      variables_.push_back(store.variable(test_level, kind));
    }
  }

  Type type(int depth) {
    switch (pick(depth == 0 ? 4 : 8)) {
    case 0:
      return store_.make(pick(2) == 0 ? Form::integer : Form::string);
    case 4:
      return store_.make(Form::list, {type(depth - 1)});
    case 5: {
      const Type parameter = type(depth - 1);
      return store_.make(Form::function, {parameter, mode(), mode(), type(depth - 1)});
    }
    case 6:
    case 7:
      return record(depth - 1);
    default:
      return variables_[pick(variables_.size())];
    }
  }

private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  Type mode() { return pick(3) == 0 ? store_.make(Form::mode_bytes) : store_.variable(test_level); }

  Type record(int depth) {
    std::vector<RowField> fields;
    for (const std::string_view label : {"a", "b", "c"}) {
      if (pick(2) == 0) {
        const Type presence =
            pick(2) == 0 ? store_.make(Form::present) : store_.variable(test_level);
        fields.push_back({label, presence, type(depth)});
      }
    }
    const std::array tails{store_.variable(test_level), store_.make(Form::closed_tail),
                           store_.make(Form::map_tail, {type(0)})};
    return store_.make(Form::record, {store_.extend(fields, tails.at(pick(tails.size())))});
  }

  Store& store_;
  std::mt19937 random_;
  std::vector<Type> variables_;
};

TEST(Unify, EitherMakesTypesOneOrChangesNothing) {
  int unified = 0;
  for (std::uint32_t seed = 0; seed < 2'000; ++seed) {
    SCOPED_TRACE(seed);
    Store store;
    TypeMaker maker(store, seed);
    const Type left = maker.type(3);
    const Type right = maker.type(3);
    const Type both = store.make(Form::thunk, {left, left, right});
    const Scheme before = freeze(store, both);
    if (unify(store, left, right, {})) {
      ++unified;
      EXPECT_TRUE(store.same(left, right));
    } else {
      EXPECT_TRUE(freeze(store, both) == before);
    }
  }
  EXPECT_GT(unified, 400);
  EXPECT_LT(unified, 1'600);
}

TEST(Unify, AFrozenTypeThawsToItself) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    Store store;
    TypeMaker maker(store, seed);
    const Type type = maker.type(3);
    std::ignore = unify(store, type, maker.type(3), {});
    const Scheme scheme = freeze(store, type);
    const Type thawed = Thawer(store, scheme, test_level).take();
    EXPECT_TRUE(freeze(store, thawed) == scheme);
    EXPECT_TRUE(unify(store, type, thawed, {}).has_value());
  }
}

TEST(Modes, NoneAndBytesNeverMeet) {
  Store store;
  const Type none = store.make(Form::mode_none);
  const Type bytes = store.make(Form::mode_bytes);
  const Type either = branch_mode(store, none, bytes, test_level);
  EXPECT_FALSE(unify_modes(store, none, bytes).has_value());
  EXPECT_TRUE(unify_modes(store, either, bytes).has_value());
  EXPECT_FALSE(unify_modes(store, either, none).has_value());
  EXPECT_EQ(store.form(sequence_mode(store, none, bytes, test_level)), Form::mode_bytes);
}

} // namespace
} // namespace leat::types
