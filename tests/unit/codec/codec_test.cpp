// Laws of the decoders, the encoders and admission, on seeded random data.
#include "codec/csv/writer.hpp"
#include "codec/table.hpp"
#include "codec/toml/reader.hpp"
#include "codec/toml/writer.hpp"
#include "codec/yaml/reader.hpp"
#include "codec/yaml/writer.hpp"
#include "unit/codec/support.hpp"
#include "value/record.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

namespace leat::codec::test {
namespace {

using program::Need;
using program::ShapeId;

std::string random_json_scalar(Dice& dice) {
  return dice.one_of({"true",
                      "false",
                      "0",
                      "-0",
                      "17",
                      "-9223372036854775808",
                      "2.5",
                      "1.10",
                      "-0.0",
                      "1e3",
                      "1.5E-7",
                      "0.1234567890123456789012",
                      R"("")",
                      R"("no")",
                      R"("1")",
                      R"("a: b # c")",
                      R"("é\n\"\\ 😀\u0001")",
                      R"(" 2026-01-02\n\n")",
                      R"("a text that is too long to be short")",
                      R"("~")",
                      R"("1_000")"});
}

/// Compact, and as `to-json` would write it, unless it is `loose`: that may also repeat a key, and
/// hold what TOML cannot.
std::string random_json(Dice& dice, int depth, bool loose) {
  const std::size_t choice = dice.below(depth == 0 ? 2 : 6);
  if (choice < 2) {
    return loose && dice.below(4) == 0
               ? dice.one_of({"null", "18446744073709551615", "-99999999999999999999", "1e999"})
               : random_json_scalar(dice);
  }
  std::vector<std::string> keys{"a", "b", "c", "a key that is long", "on", "<<", "x.y"};
  std::string text;
  for (std::size_t count = dice.below(4); count > 0; --count) {
    text += text.empty() ? "" : ",";
    if (choice > 2) {
      const std::size_t key = dice.below(loose ? 4 : keys.size());
      text += '"' + keys[key] + "\":";
      if (!loose) {
        keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(key));
      }
    }
    text += random_json(dice, depth - 1, loose);
  }
  return choice > 2 ? '{' + text + '}' : '[' + text + ']';
}

template <typename Write>
std::string encoded(Write write) {
  Output out;
  write(out);
  return std::move(out).take();
}

TEST(Json, PassesThroughHoweverItIsCut) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::string text = random_json(dice, 4, false);
    for (const std::size_t piece : {std::size_t{1}, 2 + dice.below(9), whole}) {
      ASSERT_EQ(json_text(decode_any_json(text, piece)), text) << piece;
    }
    const std::string pretty = json_text(decode_any_json(text), {.pretty = true});
    ASSERT_EQ(json_text(decode_any_json("\xef\xbb\xbf" + pretty, 1)), text);
  }
}

TEST(Json, IsMalformedHoweverItIsCut) {
  int malformed = 0;
  for (std::uint32_t seed = 0; seed < 1500; ++seed) {
    Dice dice(seed);
    std::string text = random_json(dice, 2, true) + std::string(40, ' ');
    text.replace(dice.below(text.size() - 39), dice.below(2),
                 dice.one_of({"", ".", "-", "e", "\"", "0"}));
    const std::string verdict = outcome_of([&] { return decode_any_json(text); }).substr(0, 5);
    ASSERT_EQ(outcome_of([&] { return decode_any_json(text, 1); }).substr(0, 5), verdict) << text;
    malformed += verdict == failures::malformed.id ? 1 : 0;
  }
  EXPECT_GT(malformed, 500);
}

TEST(Admission, WhileParsingAgreesWithTheWalker) {
  int admitted = 0;
  for (std::uint32_t seed = 0; seed < 4000; ++seed) {
    Dice dice(seed);
    const program::Site site = random_site(dice);
    const std::string text = random_json(dice, 3, true);
    const auto [during, after] = both_verdicts(site, text);
    ASSERT_EQ(during, after) << "seed " << seed << ": " << text;
    admitted += after == "null" ? 1 : 0;
  }
  EXPECT_GT(admitted, 200);
}

TEST(Admission, WalksSharedAndDeepValuesOnce) {
  TestDoor lists;
  const ShapeId root = lists.set_root({.need = Need::list, .inner = ShapeId(1)});
  ASSERT_EQ(root, ShapeId(1));
  Value value = Value::empty_list();
  for (int level = 0; level < 20'000; ++level) {
    value = make_list(std::vector{value, value});
  }
  EXPECT_EQ(admit(lists.door(), value).identity(), value.identity());
}

TEST(Admission, HandsOpaqueValuesToTheHook) {
  TestDoor test;
  const ShapeId handle = test.set_root({.need = Need::handle, .inner = ShapeId(0)});
  const ShapeId handles = test.set_root({.need = Need::list, .inner = handle});
  test.set_root({.need = Need::record, .inner = ShapeId(0), .fields = {{"jobs", handles}}});
  const Value job = Value::handle(std::make_unique<Handle>());
  const Value value =
      make_record({{"n", Value::integer(1)}, {"jobs", make_list(std::vector{job, job})}});
  const OpaqueHook hook = [](ShapeId shape, const Value&) { return Value::integer(shape.index); };

  EXPECT_EQ(display(admit(test.door(), value, {}, hook)), R"({"n":1,"jobs":[1,1]})");
  EXPECT_EQ(display(value), R"({"n":1,"jobs":["<handle>","<handle>"]})");
  EXPECT_EQ(outcome_of([&] { return admit(test.door(), value); }),
            "R0009 decode: /jobs/0 is a handle, but the script can only be given data there");
  EXPECT_THROW(admit(test.door(), value, ShapeId(0), hook), Failure);
}

TEST(Admission, OnlyAnAdmittedValueFixesAVariable) {
  TestDoor test;
  const ShapeId item =
      test.set_root({.kind = types::comparable_kind, .variable = 7, .fixed_by_first = true});
  test.set_root({.need = Need::list, .inner = item});
  EXPECT_THROW(decode_json(R"([1, "a"])", test), Failure);
  EXPECT_EQ(test.fixings.find(1, 7), std::nullopt);

  decode_json(R"(["a"])", test);
  EXPECT_THROW(decode_json("[1]", test), Failure);
  EXPECT_EQ(test.fixings.find(1, 7), Ordered::text);

  test.fixings.drop_unit(1);
  EXPECT_EQ(display(decode_json("[1]", test)), "[1]");
}

TEST(Formats, YamlAndTomlGiveBackWhatTheyWereGiven) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::string text = "{\"top\":" + random_json(dice, 4, false) + "}";
    const Value value = decode_any_json(text);
    const std::string yaml = encoded([&](Output& out) { write_yaml(out, value); });
    const std::string toml = encoded([&](Output& out) { write_toml(out, value); });
    TestDoor test;
    PieceSource yaml_source(yaml);
    PieceSource toml_source(toml);
    ASSERT_EQ(outcome_of([&] { return read_yaml(yaml_source, origin, test.door()); }), text)
        << yaml;
    ASSERT_EQ(outcome_of([&] { return read_toml(toml_source, origin, test.door()); }), text)
        << toml;
  }
}

Value random_rows(Dice& dice, std::size_t count) {
  const std::size_t width = 1 + dice.below(4);
  const std::string names[] = {"id", dice.one_of({"a;b", "a,b|c", "a\n\"b\""}), "é", "last"};
  Value rows = Value::empty_list();
  for (std::size_t row = 0; row < count; ++row) {
    Value record = make_record({{"id", Value::string(std::to_string(row))}});
    for (std::size_t column = 1; column < width; ++column) {
      set_field(record, names[column],
                Value::string(dice.one_of({"", " x ", "1,5", "a;b", "\"", "two\nlines", "\r\n",
                                           "😀", "a cell that is too long to be short"})));
    }
    push_back(rows, std::move(record));
  }
  return rows;
}

TEST(Csv, PassesThroughHoweverItIsCut) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const Value rows = random_rows(dice, 1 + dice.below(14));
    const CsvStyle style{.separator = dice.one_of({",", ";", "\t", "|"}).front()};
    const std::string text = encoded([&](Output& out) { write_csv(out, rows, style); });
    for (const std::size_t piece : {std::size_t{1}, 2 + dice.below(9), whole}) {
      ASSERT_EQ(outcome_of([&] { return decode_csv(text, piece); }), display(rows)) << text;
    }
  }
}

/// Pieces this small are never handed to another thread.
constexpr std::size_t serial_piece = 4000;

/// Each record's line and JSON, and then the first error.
std::string transcript(const std::function<void(const RecordSink&)>& read) {
  std::string seen;
  const std::string ending = outcome_of([&] {
    read([&](Record& record) { seen += std::to_string(record.line) + display(record.value); });
    return Value();
  });
  return seen + ending;
}

std::string repeated_with_flaw(std::string text, const std::string& part, std::string_view flaw) {
  constexpr std::size_t flawed_from = 800'000;
  while (text.size() < flawed_from) {
    text += part;
  }
  return text.append(flaw).append(part).append(part);
}

TEST(Records, JsonOnSeveralCoresIsAsOnOne) {
  Dice dice(1);
  std::string part;
  while (part.size() < 30'000) {
    const std::string text = random_json(dice, 3, true);
    // The last form has line starts that only look like those of a document.
    part +=
        dice.one_of({text, json_text(decode_any_json(text), {.pretty = true}), "[\n1,\n2]"}) + "\n";
  }
  for (const std::string_view flaw : {"", "{\"a\": tru}\n"}) {
    const std::string text = repeated_with_flaw("", part, flaw);
    const auto read_by = [&](std::size_t piece) {
      TestDoor test;
      PieceSource source(text, piece);
      return transcript(
          [&](const RecordSink& sink) { read_json_stream(source, origin, test.door(), sink); });
    };
    const std::string serial = read_by(serial_piece);
    EXPECT_EQ(serial.ends_with("null"), flaw.empty());
    EXPECT_TRUE(read_by(20'000) == serial);
  }
}

TEST(Records, CsvOnSeveralCoresIsAsOnOne) {
  Dice dice(1);
  std::string part;
  for (int row = 0; part.size() < 30'000; ++row) {
    part += std::to_string(row) +
            dice.one_of({",x,y\n", ",\"two\n1,lines\",\r\n", "\n\n", ",é,\"\"\"\"\r"});
  }
  for (const std::string_view flaw : {"", "1,2,3,4\n"}) {
    const std::string text = repeated_with_flaw("a,b,c\n", part, flaw);
    const auto read_by = [&](std::size_t piece) {
      PieceSource source(text, piece);
      return transcript([&](const RecordSink& sink) { read_csv(source, origin, {}, sink); });
    };
    const std::string serial = read_by(serial_piece);
    EXPECT_EQ(serial.ends_with("null"), flaw.empty());
    EXPECT_TRUE(read_by(20'000) == serial);
  }
}

TEST(Table, MarksWhatItLeavesOutToFit) {
  const Value rows = decode_any_json(
      R"([{"name": "東京のサーバー", "note": "a long note", "port": 80, "zone": "b"}, {}, {}])");
  EXPECT_EQ(table_text(rows, {.width = 26, .rows = 1}), "name       note       port\n"
                                                        "東京のサ…  a long n…    80\n"
                                                        "… 2 more rows\n"
                                                        "… 1 more column: zone\n");
}

} // namespace
} // namespace leat::codec::test
