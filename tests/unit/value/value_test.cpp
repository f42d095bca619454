// Values behave as immutable ones do, however their storage is shared.
#include "value/compare.hpp"
#include "value/heap.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace leat {
namespace {

/// Changes and copies a few values at random, each beside a model that is copied in full.
template <typename Model, typename Change, typename Matches>
void compare_with_model(const Value& empty, Change change, Matches matches) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::array<std::pair<Value, Model>, 3> pairs;
  pairs.fill({empty, {}});
  for (int turn = 0; turn < 4000; ++turn) {
    auto& [value, model] = pairs[random() % pairs.size()];
    if (random() % 12 == 0) {
      pairs[random() % pairs.size()] = {value, model};
    } else {
      change(value, model, random);
    }
    for (const auto& [each, its_model] : pairs) {
      ASSERT_TRUE(matches(each, its_model)) << "at turn " << turn;
    }
  }
}

std::string random_text(std::mt19937& random) {
  const std::size_t number = random() % 60;
  return std::string(number % 20, '-') + std::to_string(number);
}

TEST(Values, ListsMatchAModel) {
  using Model = std::vector<std::string>;
  compare_with_model<Model>(
      Value::empty_list(),
      [](Value& list, Model& model, std::mt19937& random) {
        const std::string text = random_text(random);
        const std::size_t choice = random() % 8;
        if (choice < 3) {
          push_back(list, Value::string(text));
          model.push_back(text);
        } else if (choice < 6) {
          push_front(list, Value::string(text));
          model.insert(model.begin(), text);
        } else if (choice == 6 && model.size() < 20) {
          append_list(list, list);
          const Model again = model;
          model.insert(model.end(), again.begin(), again.end());
        } else if (model.size() >= 8) {
          const std::size_t from = random() % 5;
          const std::size_t below = model.size() - (random() % 4);
          list = slice_list(std::move(list), from, below);
          model = Model(model.data() + from, model.data() + below);
        }
      },
      [](const Value& list, const Model& model) {
        return std::ranges::equal(list.items(), model, {}, &Value::as_text);
      });
}

TEST(Values, RecordsMatchAModel) {
  using Model = std::vector<std::pair<std::string, std::int64_t>>;
  compare_with_model<Model>(
      Value::empty_record(),
      [](Value& record, Model& model, std::mt19937& random) {
        const std::string key = random_text(random);
        const auto number = static_cast<std::int64_t>(random() % 1000);
        const auto found = std::ranges::find(model, key, &Model::value_type::first);
        if (random() % 3 == 0) {
          remove_field(record, Value::string(key));
          std::erase_if(model, [&](const auto& field) { return field.first == key; });
          return;
        }
        set_field(record, key, Value::integer(number));
        (found == model.end() ? model.emplace_back(key, 0) : *found).second = number;
      },
      [](const Value& record, const Model& model) {
        return std::ranges::all_of(model,
                                   [&](const auto& field) {
                                     return record.field(field.first).as_int() == field.second;
                                   }) &&
               std::ranges::equal(record.keys(), model, {}, &Value::as_text,
                                  &Model::value_type::first);
      });
}

TEST(Values, TextsMatchAModel) {
  compare_with_model<std::string>(
      Value::string(""),
      [](Value& text, std::string& model, std::mt19937& random) {
        if (model.size() > 900) {
          model.resize(random() % 20);
          text = Value::string(model);
        } else if (random() % 8 == 0) {
          append_text(text, text.as_text());
          model += model;
        } else {
          const std::string more = random_text(random);
          append_text(text, Value::string(more).as_text());
          model += more;
        }
      },
      [](const Value& text, const std::string& model) {
        return equal(text, verbatim_string(model)) && hash(text) == hash(Value::string(model));
      });
}

TEST(Values, AListThatOthersHoldGrowsWithoutACopy) {
  Value list = reserved_list(4);
  push_back(list, Value::integer(1));
  const Value shorter = list;
  push_back(list, make_record({{"name", Value::string("a")}}));
  EXPECT_EQ(list.items().data(), shorter.items().data());
  EXPECT_EQ(shorter.items().size(), 1);
}

TEST(Values, AListNeverComesToHoldItsOwnBuffer) {
  Value list = reserved_list(4);
  push_back(list, Value::integer(1));
  const Value shorter = list;
  push_back(list, Value::variant("some", shorter));
  EXPECT_NE(list.items().data(), shorter.items().data());
}

TEST(Values, BlocksThatAnotherThreadFreesAreUsedAgain) {
  if (heap::cached_below == 1) {
    GTEST_SKIP() << "a sanitizer does the allocating";
  }
  constexpr std::size_t batch_size = 2000;
  std::vector<const Object*> addresses;
  for (int turn = 0; turn < 40; ++turn) {
    std::vector<Value> batch;
    std::thread([&] {
      std::generate_n(std::back_inserter(batch), batch_size, [] { return Value::variant("some"); });
    }).join();
    std::ranges::transform(batch, std::back_inserter(addresses),
                           [](const Value& value) { return value.object(); });
  }
  std::ranges::sort(addresses);
  EXPECT_LT(std::unique(addresses.begin(), addresses.end()) - addresses.begin(), 10 * batch_size);
}

} // namespace
} // namespace leat
